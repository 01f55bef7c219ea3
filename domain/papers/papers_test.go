package papers_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"wamcp/domain"
	"wamcp/domain/papers"
)

// Every code here is invented. Its check digits were worked out by a separate program.
const (
	line    = "99991.23459 67890.123457 67890.123457 4 13910000125000"
	barcode = "99994139100001250001234567890123456789012345"
	slip    = "boleto valid 1250.00 due 2026-03-20"
	bill    = "83670000001-8 87450001123-2 45678901234-5 56789012345-6"
	key     = "35260311222333000181550010000012341876543219"
	invoice = "nfe valid NF-e 11222333000181 1234 2026-03"
	pixCode = "00020126380014br.gov.bcb.pix0116loja@example.com5204000053039865405150.55802BR5915Bolos da Renata6009SAO PAULO62120508PEDIDO426304FE34"
	charge  = "pix valid 150.50 Bolos da Renata SAO PAULO loja@example.com PEDIDO42"
)

var sent = time.Date(2026, 3, 14, 18, 0, 0, 0, time.FixedZone("", -3*60*60))

// describe gives the fields of papers, but for the codes that are not receipts'.
func describe(all []domain.Paper) string {
	var described []string
	for _, p := range all {
		words := fmt.Sprintln(p.Kind, map[bool]string{true: "valid"}[p.Valid != nil && *p.Valid], map[bool]string{true: "invalid"}[p.Valid != nil && !*p.Valid],
			p.Amount, p.Date, map[bool]string{true: "due"}[p.Due != ""], p.Due, p.Payee, p.City, p.Key, p.TxID, p.Model, p.Issuer)
		if p.Number != 0 {
			words += fmt.Sprintln(p.Number, p.Month)
		}
		if p.Kind == domain.PixReceipt {
			words += string(p.Code)
		}
		described = append(described, strings.Join(strings.Fields(words+" "+strings.Trim(fmt.Sprint(p.Flags), "[]")), " "))
	}
	return strings.Join(described, "; ")
}

func check(t *testing.T, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		for _, written := range []string{text, strings.ReplaceAll(text, "\n", "\r\n")} {
			if got := describe(papers.Find(papers.Content{Text: written}, sent)); got != want {
				t.Errorf("%q\n got %s\nwant %s", written[max(0, len(written)-600):], got, want)
				break
			}
		}
	}
}

func bare(code string) string { return strings.NewReplacer(" ", "", ".", "", "-", "").Replace(code) }

func inBlocks(code string, size int, gap string) string {
	var blocks []string
	for ; len(code) > size; code = code[size:] {
		blocks = append(blocks, code[:size])
	}
	return strings.Join(append(blocks, code), gap)
}

func TestBoletos(t *testing.T) {
	const next = "99991.23459 67890.123457 67890.123465 1 14220000125000"
	mistyped := strings.Replace(line, "125000", "725000", 1)
	check(t, map[string]string{
		line: slip, bare(line): slip, barcode: slip,
		"Segue: *" + line + "*, obrigado":                   slip,
		"Banco Inventado |999-7| " + line + "\n20/03/2026":  slip,
		strings.ReplaceAll(line, " ", "\n"):                 slip,
		strings.ReplaceAll(line, " ", "\u00A0"):             slip,
		inBlocks(bare(line), 20, "\n"):                      slip,
		inBlocks(bare(line), 1, ", "):                       slip,
		strings.Replace(line, "0000125", "0O00l25", 1):      slip,
		line + "\n" + line + "\nBarcode: " + barcode:        slip,
		mistyped + "\nBarcode: " + barcode:                  slip,
		line + "\n" + next:                                  slip + "; boleto valid 1250.00 due 2026-04-20",
		strings.Repeat(line+"\n", 3) + next:                 slip + "; boleto valid 1250.00 due 2026-04-20",
		mistyped + "\n" + next:                              "boleto invalid; boleto valid 1250.00 due 2026-04-20",
		"99991000000000000001234567890123456789012345":      "boleto valid",
		"olha " + mistyped:                                  "boleto invalid",
		"olha " + bare(mistyped):                            "boleto invalid",
		"olha " + line[:8] + line[9:]:                       "boleto invalid",
		"olha " + strings.Replace(barcode, "125", "725", 1): "boleto invalid",
		bill:                          "boleto valid 187.45",
		inBlocks(bare(bill), 12, " "): "boleto valid 187.45",
		"83670000001874500011234567890123456789012345":       "boleto valid 187.45",
		"858300000009999000011238456789012341567890123457":   "boleto valid 99.90",
		"857400000009999000011232456789012345567890123456":   "boleto valid",
		"a luz: " + strings.Replace(bill, "8745", "8746", 1): "boleto invalid",
	})
}

func TestABarcodeComesAsTheLineToType(t *testing.T) {
	if got := papers.Find(papers.Content{Transcript: "Barcode: " + barcode}, sent)[0]; string(got.Code) != bare(line) || got.Bank != "999" {
		t.Errorf("got %+v", got)
	}
}

func TestADueDateIsTheNearestToItsMessage(t *testing.T) {
	for year, want := range map[int]domain.Day{2001: "2001-07-29", 2012: "2001-07-29", 2015: "2026-03-20", 2049: "2050-11-09"} {
		if got := papers.Find(papers.Content{Text: line}, time.Date(year, 6, 1, 0, 0, 0, 0, time.UTC))[0].Due; got != want {
			t.Errorf("sent in %d: got %s, want %s", year, got, want)
		}
	}
}

func TestInvoiceKeys(t *testing.T) {
	const withLetters = "3526037KZ4M2QX000177570010000012341876543212"
	check(t, map[string]string{
		key: invoice,
		"CHAVE DE ACESSO\n" + inBlocks(key, 4, " ") + "\n135260000012345 14/03/2026": invoice,
		inBlocks(key, 4, "."): invoice,
		"35-2603-11.222.333/0001-81-55-001-000.001.234-187.654.321-9":                                invoice,
		`<infNFe Id="NFe` + key + `" versao="4.00"><chNFe>` + key + `</chNFe>`:                       invoice,
		"QR code: https://nfce.example/q?p=35260311222333000181650010000012341876543211|2|1|1|AB12C": "nfe valid NFC-e 11222333000181 1234 2026-03",
		withLetters:                   "nfe valid CT-e 7KZ4M2QX000177 1234 2026-03",
		inBlocks(withLetters, 4, " "): "nfe valid CT-e 7KZ4M2QX000177 1234 2026-03",
		"35260300012345678909550010000012341876543212": "nfe valid NF-e 12345678909 1234 2026-03",
		"veja " + key[:43] + "0":                       "nfe invalid",
		key[:43]:                                       "nfe invalid",
		inBlocks(key[:43]+"0", 4, " ") + "\nBarcode: " + key: invoice,
	})
}

// A key of 2029 has a 9 where a barcode does, and one in eleven passes a barcode's check.
func TestAMistypedKeyIsNeverABoleto(t *testing.T) {
	for end := range 100 {
		for _, p := range papers.Find(papers.Content{Text: fmt.Sprintf("3529%s%02d", key[4:42], end)}, sent) {
			if p.Kind != domain.InvoiceKey {
				t.Errorf("got %+v", p)
			}
		}
	}
}

func TestPixCodes(t *testing.T) {
	const (
		dynamic  = "00020126470014br.gov.bcb.pix2525pix.example.com/v2/abc1235204000053039865802BR5915Bolos da Renata6009SAO PAULO62070503***6304C5FF"
		accented = "00020126380014br.gov.bcb.pix0116loja@example.com5204000053039865402105802BR59%dJoão Conceição6009SAO PAULO62120508PEDIDO426304%s"
		joao     = "pix valid 10.00 João Conceição SAO PAULO loja@example.com PEDIDO42"
	)
	altered := strings.Replace(pixCode, "150.5", "950.5", 1)
	check(t, map[string]string{
		pixCode:                                      charge,
		"Copia e cola: " + pixCode + " obrigada":     charge,
		inBlocks(pixCode, 11, "\n"):                  charge,
		strings.Replace(pixCode, "s da", "s\nda", 1): charge,
		pixCode + "\nQR code: " + pixCode:            charge,
		altered + "\nQR code: " + pixCode:            charge,
		dynamic + " " + pixCode:                      "pix valid Bolos da Renata SAO PAULO dynamic; " + charge,
		fmt.Sprintf(accented, 14, "0FC5"):            joao,
		fmt.Sprintf(accented, 17, "C350"):            joao,
		altered:                                      "pix invalid",
		pixCode[:90]:                                 "pix invalid",
		"pedido 000201: " + pixCode:                  charge,
		line + "\nQR code: " + pixCode:               slip + "; " + charge,
	})
}

func TestOrdinaryNumbersAreNoPapers(t *testing.T) {
	check(t, map[string]string{
		"Processo 0001234-56.2024.8.26.0100 e 0004321-65.2023.8.26.0100, 12345":             "",
		"rastreio AA123456789BR, 888030123456789012345678901234, chip 89551012345678901234": "",
		"IBAN BR15 0000 0000 0000 1093 2840 814P 2, cartão 4111 1111 1111 1111":             "",
		"protocolo 12345678901234567890123456789012345678901234567":                         "",
		strings.Repeat("0", 47) + " zeros":                                                  "",
	})
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		var phones, table strings.Builder
		for range 4 {
			fmt.Fprintf(&phones, "8%d9%08d\n", 1+random.IntN(9), random.IntN(1e8))
		}
		for range 40 {
			fmt.Fprintf(&table, "%d,%02d\t", random.IntN(10_000), random.IntN(100))
		}
		check(t, map[string]string{phones.String(): "", table.String(): ""})
	}
}

func TestAPaperInBothCaptionAndFileComesOnce(t *testing.T) {
	long := strings.Repeat("Cláusula primeira. ", 5000) + "\nBarcode: " + barcode
	if got := describe(papers.Find(papers.Content{Text: line, Transcript: long}, sent)); got != slip {
		t.Errorf("got %s", got)
	}
}

func FuzzFind(f *testing.F) {
	for _, seed := range []string{line, bill, key, pixCode, id, appReceipt, "Rua das Flores, 12, (11) 98765-4321"} {
		for cut := 0; cut < len(seed); cut += 7 {
			f.Add(seed[cut:] + "\n" + seed[:cut])
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		papers.Has(papers.Content{Text: text}, domain.Traits)
		for _, p := range papers.Find(papers.Content{Text: text}, sent) {
			if p.Valid != nil && !*p.Valid && (p.Amount != "" || p.Due != "") {
				t.Errorf("%q gives %+v", text, p)
			}
		}
	})
}
