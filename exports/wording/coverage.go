package wording

import "wamcp/domain"

// Verdict says in two words whether an export is complete.
func (w Words) Verdict(c domain.Coverage) string {
	if c.Complete {
		return w.lang.Pick("Cobertura completa", "Complete coverage")
	}
	return w.lang.Pick("Cobertura parcial", "Partial coverage")
}

// Coverage says what the verdict means for the reader.
func (w Words) Coverage(c domain.Coverage) string {
	pick := w.lang.Pick
	if c.Complete {
		return pick("Pelos registros de sincronização, não falta nenhuma mensagem do período pedido, até o momento da captura.",
			"According to the sync records, no message of the requested period is missing, up to the moment of capture.")
	}
	text := pick("Podem faltar mensagens do período pedido. Uma mensagem que não aparece aqui pode, ainda assim, ter existido.",
		"Messages of the requested period may be missing. A message that is not here may still have existed.")
	if len(c.Gaps) == 0 {
		return text
	}
	gaps := w.count(len(c.Gaps), pick("lacuna conhecida", "known gap"), pick("lacunas conhecidas", "known gaps"))
	return text + pick(" Veja abaixo: ", " See below: ") + gaps + "."
}

// stopReasons and gapCauses hold Portuguese, then English.
var stopReasons = map[domain.StopReason][2]string{
	domain.PeriodCovered: {
		"O histórico disponível alcança o início do período pedido.",
		"The available history reaches the start of the requested period."},
	domain.StartOfHistory: {
		"O celular entregou as primeiras mensagens que tem desta conversa e não ofereceu nada mais antigo.",
		"The phone gave the first messages that it has of this chat, and offered nothing older."},
	domain.LimitReached: {
		"O limite de mensagens foi atingido; ficaram as mais recentes.",
		"The limit on messages was reached; the newest were kept."},
	domain.TimeBudget: {
		"O tempo dado à exportação acabou; ficaram as mensagens mais recentes.",
		"The time allowed for the export ran out; the newest messages were kept."},
	domain.Cancelled: {
		"A exportação foi cancelada antes do fim; ficaram as mensagens mais recentes.",
		"The export was cancelled before its end; the newest messages were kept."},
	domain.NotBackfilled: {
		"Pode haver mensagens mais antigas no celular, que não foram pedidas a ele.",
		"Older messages may be on the phone, which was not asked for them."},
	domain.PhoneNoResponse: {
		"O celular não respondeu ao pedido de mensagens mais antigas, ou respondeu sem nenhuma.",
		"The phone did not answer the request for older messages, or answered with none."},
	domain.PhoneDenied: {
		"O celular recusou o acesso a mensagens mais antigas.",
		"The phone refused access to older messages."},
	domain.NoAnchor: {
		"Não havia mensagem conhecida a partir da qual pedir as mais antigas ao celular.",
		"There was no known message from which to ask the phone for older ones."},
	domain.StoppedOffline: {
		"Não havia conexão com o WhatsApp, ou o que veio por ela ainda estava sendo guardado.",
		"There was no connection to WhatsApp, or what came through it was still being stored."},
	domain.ImportOnly: {
		"A conversa vem só de arquivos importados, que não foram conferidos com o WhatsApp.",
		"The chat comes only from imported files, which were not checked against WhatsApp."},
	domain.PastRetention: {
		"O dono da conta definiu um prazo de guarda, e as mensagens mais antigas que ele não ficam no arquivo.",
		"The account owner has set a retention period, and messages older than that are not kept."},
}

var gapCauses = map[domain.GapCause][2]string{
	domain.GapUndecrypted: {
		"Chegou mensagem que não pôde ser decifrada.",
		"A message arrived and could not be decrypted."},
	domain.GapNotSynced: {
		"Este trecho é posterior à última sincronização.",
		"This stretch is later than the last sync."},
	domain.GapDisconnected: {
		"O aparelho ficou desvinculado, ou fora do ar por mais tempo do que o WhatsApp guarda mensagens.",
		"The device was unlinked, or away for longer than WhatsApp holds messages."},
	domain.GapSyncing: {
		"O histórico do celular ainda estava chegando.",
		"The phone's history was still arriving."},
	domain.GapHistoryLost: {
		"Parte do histórico do celular não pôde ser baixada.",
		"Part of the phone's history could not be downloaded."},
	domain.GapNotFetched: {
		"Este trecho não foi obtido do celular.",
		"This stretch was not fetched from the phone."},
	domain.GapPruned: {
		"Mensagens deste intervalo foram apagadas do arquivo, a pedido do dono da conta.",
		"Messages of this stretch were removed from the archive, at the account owner's request."},
	domain.GapStatuses: {
		"Neste trecho estava em uso uma versão do wamcp que descartava alguns status.",
		"A release of wamcp that dropped some statuses was in use during this stretch."},
	domain.GapOutsideFiles: {
		"Nenhum arquivo importado abrange este trecho.",
		"No imported file covers this stretch."},
}

// StopReason is a sentence on why an export goes no further, or the code of an unknown reason.
func (w Words) StopReason(reason domain.StopReason) string {
	if words, ok := stopReasons[reason]; ok {
		return w.lang.Pick(words[0], words[1])
	}
	return string(reason)
}

// GapCause is a sentence on why there is a gap, or the code of an unknown cause.
func (w Words) GapCause(cause domain.GapCause) string {
	if words, ok := gapCauses[cause]; ok {
		return w.lang.Pick(words[0], words[1])
	}
	return string(cause)
}

// Import says what stretch a file speaks for, and in what zone its times were read.
func (w Words) Import(span domain.ImportedSpan) string {
	return Join(w.Span(span.From, span.To), when(span.Timezone != "", w.lang.Pick("fuso presumido: ", "zone assumed: ")+span.Timezone))
}

// SyncedAt is when the archive was last caught up.
func (w Words) SyncedAt(c domain.Coverage) string {
	if c.SyncedAt.IsZero() {
		return w.lang.Pick("sem registro de sincronização", "no sync on record")
	}
	return w.Stamp(c.SyncedAt)
}
