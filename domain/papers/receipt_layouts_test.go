package papers_test

import (
	"strings"
	"testing"
)

// checkFields puts each text between a receipt's heading and its ID. It wants the amount, and after "|" the flags.
func checkFields(t *testing.T, fields map[string]string) {
	t.Helper()
	cases := map[string]string{}
	for text, want := range fields {
		amount, flags, _ := strings.Cut(want, "|")
		cases["Comprovante de Pix\n"+text+"\n"+id] = strings.Join(strings.Fields("pix_receipt "+amount+" 2026-03-14 "+id+" "+flags), " ")
	}
	check(t, cases)
}

func TestSmallPrintSaysNothingOfTheTransferHoweverItWraps(t *testing.T) {
	fields := map[string]string{
		"R$ 150,00\nIndique amigos e ganhe um valor de até R$ 50,00":   "150.00",
		"R$ 150,00\nRepetir agendamento\nFazer Pix programado":         "150.00",
		"R$ 150,00\nVeja o extrato. Pix agendado pode ser cancelado.":  "150.00",
		"R$ 150,00\nA transação não poderá ser\ncancelada.":            "150.00",
		"R$ 150,00\nPix pendente, pode ser cancelado":                  "150.00|pending",
		"R$ 150,00 para João Máximo":                                   "150.00",
		"R$ 150,00\nPix não realizado. O valor pode ser enviado logo.": "150.00|failed",
	}
	const fee = "Esta transação pode ser tarifada em até 0,99%, com valor máximo de R$10,00. O valor definitivo poderá ser consultado no extrato."
	for at, r := range fee {
		if r == ' ' {
			fields["R$ 150,00\nRecebedor\nRenata\n"+fee[:at]+"\n"+fee[at+1:]] = "150.00"
			fields["VALOR: R$150,00\n"+fee[:at]+"\n"+fee[at+1:]] = "150.00"
		}
	}
	checkFields(t, fields)
}

func TestANoteUnderItsLabelIsThePayersOwn(t *testing.T) {
	checkFields(t, map[string]string{
		"R$ 150,00\nDescrição\ncorte agendado, valor R$ 300,00": "150.00",
		"Mensagem\n\ncancelada a aula de 10/03/2026\nR$ 150,00": "150.00",
		"Descrição\nValor R$ 150,00":                            "150.00",
		"Valor\nDescrição\nR$ 150,00\naluguel":                  "150.00",
		"R$ 150,00\nDescrição\nSituação: pendente":              "150.00|pending",
	})
}

func TestAnAmountIsWholeOrAbsent(t *testing.T) {
	checkFields(t, map[string]string{
		"R$ 150⁵⁰": "150.50", "R$ 1.250 90": "1250.90", "R$ 150\n50": "150.50", "R$ 150 ,50": "150.50",
		"R$ 150º": "", "R$ 1.250”": "", "R$ 1 250": "", "R$ 2 mil": "", "mandei 100, faltam R$ 50,00": "",
	})
}

func TestTheAmountIsWhatThePayeeGets(t *testing.T) {
	checkFields(t, map[string]string{
		"Valor R$ 150,00\nJuros R$ 9,00\nIOF R$ 1,00\nValor final R$ 160,00": "150.00",
		"Valor R$ 150,00\nMulta R$ 3,00\nValor final R$ 153,00":              "153.00",
		"Valor da fatura R$ 900,00\nValor a pagar R$ 150,00":                 "150.00",
		"Valor da compra R$ 80,00\nTroco R$ 20,00\nValor R$ 100,00":          "100.00",
	})
}

func TestAReceiptsStateIsItsLast(t *testing.T) {
	checkFields(t, map[string]string{
		"Pix em andamento\n14/03/2026 12:12\nPix realizado!\n14/03/2026 12:12":                "",
		"Pix realizado\nSituação: em análise":                                                 "|pending",
		"Data do agendamento: 10/03/2026\nData: 14/03/2026\nSituação do pagamento: Efetivado": "",
		"Não foi possível concluir o Pix":                                                     "|failed",
		"Pix devolvido":                                                                       "|refund",
	})
}

func TestAReceiptWithNoIDIsOfAPix(t *testing.T) {
	const fields = "\nValor: R$ 80,00\nPagador: Ana Lima\nData: 14/03/2026\n"
	check(t, map[string]string{
		"Comprovante BB\nPix - Enviado" + fields:                                    "pix_receipt 80.00 2026-03-14",
		"Comprovante de pagamento" + fields + "Favorecido: PIXEL GRÁFICA":           "",
		"Comprovante de transferência\nTipo: TED" + fields + "Com o Pix é na hora.": "",
		"Comprovante de pagamento" + fields + "Descrição: o Pix não passou":         "",
	})
}
