package actions

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"wamcp/domain"
)

var muteKind = kind{
	name: "mute", label: "mute ## action", verb: "MUTING",
	fields: []string{"duration"}, act: domain.ActMute, plan: planMute, stage: (*Ledger).stageChatState,
}

// longMute is the length past which a mute is as good as endless.
const longMute = 31 * 24 * time.Hour

var (
	muteDuration = regexp.MustCompile(`^([1-9]\d{0,3}) ?([mhdw])$`)
	muteUnits    = map[string]time.Duration{"m": time.Minute, "h": time.Hour, "d": 24 * time.Hour, "w": 7 * 24 * time.Hour}
)

func planMute(p *plan) error {
	parts := muteDuration.FindStringSubmatch(strings.ToLower(strings.TrimSpace(p.Duration)))
	if parts == nil && p.Duration != "" {
		return invalid("duration is not a number of minutes, hours, days or weeks").WithHint("Give one such as 30m, 8h, 3d or 1w, or leave it out to mute for good.")
	}
	if err := p.bindConversation(); err != nil {
		return err
	}
	if parts == nil {
		p.describe("Mute this chat, with no end")
		p.record.markRiskyIf(true, "With no end, the owner may miss this chat's messages for good.")
		return nil
	}
	n, _ := strconv.Atoi(parts[1]) // four digits at most
	length := time.Duration(n) * muteUnits[parts[2]]
	p.record.markRiskyIf(length > longMute, "For over a month, the owner may miss this chat's messages.")
	p.out.Until = p.record.CreatedAt.Add(length).In(p.rules.Zone)
	p.describe("Mute this chat until %s", p.formatTime(p.out.Until))
	return nil
}
