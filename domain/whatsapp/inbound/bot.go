package inbound

import (
	"cmp"
	"encoding/json"
	"strings"

	"go.mau.fi/whatsmeow/proto/waAICommonDeprecated"
	"go.mau.fi/whatsmeow/proto/waCommon"
	"go.mau.fi/whatsmeow/proto/waE2E"
	"go.mau.fi/whatsmeow/types"

	"wamcp/domain"
)

// richContent reads an answer of Meta AI's. One with no parts yet is an empty text, which its later chunks fill.
func richContent(m *waE2E.AIRichResponseMessage) content {
	unified := m.UnifiedResponse.GetData()
	if len(m.Submessages)+len(unified) == 0 {
		return newContent(domain.TextMessage, m.ContextInfo, "")
	}
	var parts []string
	for _, part := range m.Submessages {
		parts = append(parts, richPart(part))
	}
	return textContent(m.ContextInfo, cmp.Or(lines(parts...), unifiedText(unified)))
}

func richPart(part *waAICommonDeprecated.AIRichResponseSubMessage) string {
	table := part.GetTableMetadata()
	out := []string{part.GetMessageText(), table.GetTitle()}
	for _, row := range table.GetRows() {
		out = append(out, strings.Join(row.GetItems(), " | "))
	}
	var code strings.Builder
	for _, block := range part.GetCodeMetadata().GetCodeBlocks() {
		code.WriteString(block.GetCodeContent())
	}
	if code.Len() > 0 {
		out = append(out, "```"+code.String()+"```")
	}
	out = append(out, part.GetLatexMetadata().GetText())
	for _, formula := range part.GetLatexMetadata().GetExpressions() {
		out = append(out, formula.GetLatexExpression())
	}
	out = append(out, part.GetImageMetadata().GetImageText(), imageLink(part.GetImageMetadata().GetImageURL()), part.GetDynamicMetadata().GetURL())
	for _, image := range part.GetGridImageMetadata().GetImageURLs() {
		out = append(out, imageLink(image))
	}
	for _, place := range part.GetMapMetadata().GetAnnotations() {
		out = append(out, join(" · ", place.GetTitle(), place.GetBody()))
	}
	for _, item := range part.GetContentItemsMetadata().GetItemsMetadata() {
		out = append(out, join(" ", item.GetReelItem().GetTitle(), item.GetReelItem().GetVideoURL()))
	}
	return lines(out...)
}

func imageLink(image *waAICommonDeprecated.AIRichResponseImageURL) string {
	return cmp.Or(image.GetImageHighResURL(), image.GetImagePreviewURL(), image.GetSourceURL())
}

// unifiedText reads the newer form of an answer, which is JSON. It is "" for any other shape.
func unifiedText(data []byte) string {
	var answer struct {
		Sections []struct {
			View struct{ Primitive struct{ Text string } } `json:"view_model"`
		}
	}
	if json.Unmarshal(data, &answer) != nil {
		return ""
	}
	var parts []string
	for _, section := range answer.Sections {
		parts = append(parts, section.View.Primitive.Text)
	}
	return lines(parts...)
}

// isLaterChunk reports whether a stanza goes on with an answer that a bot has begun.
func isLaterChunk(info *types.MessageInfo) bool {
	return info.Sender.IsBot() && info.MsgBotInfo.EditTargetID != ""
}

// laterChunk takes the answer and the order of the chunks from the stanza, since the body need state neither.
func (b *builder) laterChunk(from origin, info types.MsgBotInfo, m unwrapped) {
	body := m
	if edited := m.GetProtocolMessage().GetEditedMessage(); edited != nil {
		body = m.enclosed(edited)
	}
	b.edit(from, m, &waCommon.MessageKey{ID: &info.EditTargetID}, body, info.EditSenderTimestampMS.UnixMilli())
}
