package chatfile_test

import (
	"strings"
	"testing"

	"wamcp/domain/service/importer/source"
)

func TestNamesWithAColon(t *testing.T) {
	// In a line, "|" is the colon after the sender's name, and "^" the invisible mark.
	for name, c := range map[string]struct {
		header string
		opts   source.Options
		lines  []string
	}{
		"on every line":      {header: android, lines: []string{"Loja: Centro|oi", "Caio|Obs: urgente", "Loja: Centro|Obs: chegou"}},
		"two of one head":    {header: ios, lines: []string{"Loja: Centro|a", "Loja: Sul|b", "Loja: Centro|c", "Loja: Sul|d"}},
		"after a title":      {header: ios, lines: []string{"Dr: Paulo|bom dia", "Caio|olá"}},
		"in the file's name": {android, source.Options{Title: "Conversa do WhatsApp com Loja_ Centro.txt"}, []string{"Loja: Centro|oi", "Loja|olá"}},
		"two colons":         {android, source.Options{Title: "WhatsApp Chat - A_ B_ C.zip"}, []string{"A: B: C|oi: tudo bem"}},
		"stated":             {android, source.Options{StatedNames: []string{"loja: centro"}}, []string{"Loja: Centro|oi"}},
		"known":              {android, source.Options{KnownNames: []string{"Loja: Centro"}}, []string{"Loja: Centro|oi"}},
		"before a call":      {header: ios, lines: []string{"Loja|a", "Loja: Centro|b", "Loja: Centro|^Ligação de voz"}},
		"in notices": {header: android, lines: []string{
			"Caio|oi", "|Caio adicionou Loja: Centro", "Loja: Centro|a", "Loja: Centro|b", "|Loja: Centro saiu", "|Caio adicionou Dra: Bia",
		}},
		"added first":   {header: android, lines: []string{"|Ana adicionou Zé: pedreiro", "Ana|oi", "Zé: pedreiro|bom dia"}},
		"in lower case": {header: android, lines: []string{"Zé: pedreiro|a", "Ana|oi", "Zé: pedreiro|b", "Zé: pedreiro|c"}},
		"of a group":    {header: ios, lines: []string{"Obra: Fase 2>^" + encryption, "Caio|oi", "Bia|olá", "Obra: Fase 2>^Caio adicionou Dora"}},

		"often in a text":       {header: android, lines: []string{"Ana|Tarefa: a", "Ana|Tarefa: b", "Ana|Tarefa: c", "Ana|pronto"}},
		"always Obs":            {header: android, lines: []string{"Ana|Obs: a", "Ana|Obs: b", "Ana|Obs: c"}},
		"once":                  {header: ios, lines: []string{"Ana|Portão: quebrado"}},
		"a typed marker":        {header: android, lines: []string{"Ana|Apareceu assim: <Mídia oculta>", "Ana|viu?"}},
		"a signature":           {android, source.Options{Title: "Conversa do WhatsApp com Loja.txt"}, []string{"Loja|Bia: olá", "Loja|Bia: pois não"}},
		"a head that is stated": {android, source.Options{StatedNames: []string{"Loja"}}, []string{"Loja|Bia: olá", "Loja|Bia: pois não"}},
	} {
		t.Run(name, func(t *testing.T) {
			var written, want []string
			for _, line := range c.lines {
				written = append(written, c.header+strings.NewReplacer("|", ": ", ">^", ": "+lrm, "^", lrm).Replace(strings.TrimPrefix(line, "|")))
				if _, notice, labelled := strings.Cut(line, ">^"); labelled {
					line = "|" + notice
				}
				want = append(want, strings.ReplaceAll(line, "^", ""))
			}
			equal(t, said(t, open(t, saveText(t, lines(written...)), c.opts)), want)
		})
	}
}

func TestACaptionWithAColonIsNoName(t *testing.T) {
	equal(t, said(t, openText(t, lines(ios+"Ana: Comprovante: "+lrm+"imagem ocultada"))), []string{"Ana|Comprovante:"})
}
