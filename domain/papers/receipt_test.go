package papers_test

import (
	"strings"
	"testing"
	"time"

	"wamcp/domain/papers"
)

// These receipts are invented, in the layouts of banks' apps. The ID is of 12:12 in São Paulo.
const (
	id         = "E99999999202603141512a7Kq2Zr9x4M"
	appReceipt = "Comprovante de\ntransferência\n14 MAR 2026 - 12:12:40\n\nValor R$ 1.250,00\nTipo de transferência Pix\n\n" +
		"Destino\nNome Renata Campos\nCPF •••.456.789-••\nOrigem\nNome Ana Lima\nID da transação:\n" + id + "\nOuvidoria: 0800 000 0000, em dias úteis"
	done = "pix_receipt 1250.00 2026-03-14 " + id
)

func TestAReceiptsIDIsReadHoweverItIsBroken(t *testing.T) {
	cases := map[string]string{}
	for _, written := range []string{
		inBlocks(id, 4, " "), "transação" + id, "E 99999999 20260314 1512 a7Kq2Zr9x4M", "£" + id[1:], strings.Replace(id, "202603", "2O26O3", 1),
		id[:17] + "\ntransação " + id[17:], id[:25] + "\ntransação " + id[25:], id[:24] + "-\n" + id[24:],
	} {
		cases[strings.Replace(appReceipt, id, written, 1)] = done
	}
	for cut := 1; cut < len(id); cut++ {
		cases[strings.Replace(appReceipt, id, id[:cut]+"\n"+id[cut:], 1)] = done
	}
	for _, garbled := range []string{id[:26] + "\nValor", id[:31], id + "x", id[:24] + "...", "ilegível"} {
		cases[strings.Replace(appReceipt, id, garbled, 1)] = "pix_receipt 1250.00 2026-03-14"
	}
	check(t, cases)
}

func TestAReceiptsAmountIsTheOneTransferred(t *testing.T) {
	cases := map[string]string{}
	for amounts, want := range map[string]string{
		"Saldo anterior R$ 900,00\nValor da tarifa: R$ 1,50\nValor: R$ 150,00\nSaldo R$ 748,50": "150.00",
		"Tarifa\nR$ 1,50\nValor\nR$ 150,00":                                                     "150.00",
		"Valor\nTarifa\nSaldo\n\nR$ 150,00\nR$ 1,50\nR$ 748,50":                                 "150.00",
		"Tarifa Valor\nR$ 1,50 R$ 150,00":                                                       "150.00",
		"Valor original R$ 160,00\nDesconto R$ 10,00\nValor pago R$ 150,00":                     "150.00",
		"Valor R$ 150,00\nTarifa R$ 1,50\nValor total R$ 151,50":                                "150.00",
		"R$ 150\nSem tarifa\nSaldo disponível R$ 12,00":                                         "150.00",
		"R$ 150,00\nR$ 1,50 de tarifa":                                                          "150.00",
		"VALOR: 150,00\nTARIFA: 0,00":                                                           "150.00",
		"Valor (R$)\n150,00":                                                                    "150.00",
		"Valor R$150,00\nDescrição: valor pago R$ 999,00":                                       "150.00",
		"Valor RS 1. 250,00":                                                                    "1250.00",
		"Valor R$ 1,250.00":                                                                     "1250.00",
		"Valor R$ 1.250":                                                                        "1250.00",
		"Valor R$ 0,50":                                                                         "0.50",
		"Valor R$ 15O,00":                                                                       "",
		"Valor\nTarifa\nR$ 1,50":                                                                "",
		"Valor\nTarifa\nSaldo\nR$ 150,00\nR$ 748,50":                                            "",
		"R$ 150,00\nR$ 748,50":                                                                  "",
	} {
		cases["Comprovante de Pix\n"+amounts+"\nID: "+id] = strings.Join(strings.Fields("pix_receipt "+want+" 2026-03-14 "+id), " ")
	}
	check(t, cases)
}

func TestAReceiptsDateAndState(t *testing.T) {
	const fields = "\nValor: R$ 80,00\nDe: Ana Lima\nPara: Renata Campos\n"
	const lateEvening, lastWeek = "E99999999202603150230a7Kq2Zr9x4M", "E99999999202603071512a7Kq2Zr9x4M"
	check(t, map[string]string{
		"Comprovante de Pix" + fields:                                    "pix_receipt 80.00",
		"Pix enviado!" + fields + "Sábado, 14 de março de 2026 às 12h12": "pix_receipt 80.00 2026-03-14",
		"Comprovante Pix" + fields + "Data: 13/03/26":                    "pix_receipt 80.00 2026-03-13 other_date",
		"Comprovante de Pix\nGerado em 14/03/2026 17:00\nVencimento 14/03/2026" + fields + "Data do pagamento\n02/03/2026": "pix_receipt 80.00 2026-03-02 other_date",
		"Comprovante de Pix" + fields + lateEvening:                                              "pix_receipt 80.00 2026-03-14 " + lateEvening,
		"Comprovante de Pix" + fields + lastWeek:                                                 "pix_receipt 80.00 2026-03-07 " + lastWeek + " other_date",
		"Comprovante de Pix" + fields + "Data: 14/03/2026 12:12\n" + lastWeek:                    "pix_receipt 80.00 2026-03-14 " + lastWeek + " other_date",
		"fiz o pix de R$ 80 do aluguel de 05/03/2026, id " + id:                                  "pix_receipt 80.00 2026-03-14 " + id,
		"Comprovante de agendamento Pix\n14/03/2026 12:12" + fields + "Agendado para 20/03/2026": "pix_receipt 80.00 2026-03-14 due 2026-03-20 scheduled",
		"Pix agendado" + fields + "Data da transferência: 20/03/2026":                            "pix_receipt 80.00 due 2026-03-20 scheduled",
		"Comprovante de Pix" + fields + "Situação: AGENDADA":                                     "pix_receipt 80.00 scheduled",
		"Comprovante de Pix" + fields + "Descrição: corte agendado":                              "pix_receipt 80.00",
		"Comprovante de Pix" + fields + "Status: em processamento":                               "pix_receipt 80.00 pending",
		"Comprovante de Pix" + fields + "Transferência não realizada":                            "pix_receipt 80.00 failed",
		"Comprovante de Pix" + fields + "Um Pix não pode ser cancelado. Cancelamentos: 0800":     "pix_receipt 80.00",
		"Comprovante de devolução Pix" + fields + "D" + id[1:] + "\nID original " + lastWeek:     "pix_receipt 80.00 2026-03-14 D" + id[1:] + " refund",
	})
}

func TestEachReceiptOfAFileHasItsOwnAmount(t *testing.T) {
	other := id[:31] + "N"
	second := strings.NewReplacer(id, other, "1.250,00", "30,00").Replace(appReceipt)
	filler := strings.Repeat("A causa tem o valor de R$ 9.000,00.\n", 300)
	check(t, map[string]string{
		appReceipt + "\n" + second: done + "; pix_receipt 30.00 2026-03-14 " + other,
		"Pix enviado\nR$ 10,00\n" + id + "\nPix enviado\nR$ 20,00\n" + other: "pix_receipt 10.00 2026-03-14 " + id + "; pix_receipt 20.00 2026-03-14 " + other,
		strings.Replace(appReceipt, "ID da", "Comprovante de Pix\nID da", 1): done,
		appReceipt + "\n" + appReceipt:                                       done,
		filler + appReceipt:                                                  done,
		"R$ 10,00 " + id + "\nR$ 20,00 " + other + "\n":                      "pix_receipt 2026-03-14 " + id + "; pix_receipt 2026-03-14 " + other,
	})
}

func TestTalkOfAReceiptIsNone(t *testing.T) {
	check(t, map[string]string{
		"Segue o comprovante do Pix de R$ 150,00, feito em 14/03/2026":                                         "",
		"Faça o Pix e envie o comprovante\nValor: R$ 150,00\nCPF: 123.456.789-09\nPara: Renata":                "",
		"Dados para o Pix\nValor: R$ 150,00\nFavorecido: Renata\nCNPJ: 11.222.333/0001-81\nMandar comprovante": "",
		"Pix feito!\nR$ 150,00\nObrigada":                                                                      "",
		"Comprovante de transferência\nTED\nValor: R$ 150,00\nDe: Ana\nPara: Renata":                           "",
		"Extrato da conta\nMarço\nPix recebido R$ 10,00\n" + id + "\nSaldo R$ 20,00\n":                         "",
		"pedido E99999999202613141512a7Kq2Zr9x4M":                                                              "",
	})
}

func TestTheDayOfAnIDIsTheOwners(t *testing.T) {
	got := describe(papers.Find(papers.Content{Text: id}, sent.In(time.FixedZone("", 9*60*60))))
	if want := "pix_receipt 2026-03-15 " + id; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
