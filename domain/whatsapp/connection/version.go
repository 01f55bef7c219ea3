package connection

import (
	"context"
	"time"

	"wamcp/domain"
	"wamcp/domain/whatsapp/internal/waits"
)

// longestVersionPause is the most time between two tries at fetching WhatsApp Web's version.
const longestVersionPause = 10 * time.Minute

// renewVersion is called when WhatsApp has refused our version. It returns once the current one is known,
// or ctx has ended: another login before that would be refused too.
func (l *leader) renewVersion(ctx context.Context) {
	l.device.RefreshVersion(ctx, true)
	if !l.device.VersionUnknown() {
		return
	}
	refused := domain.State{Connection: domain.Outdated, Problem: domain.VersionUnknown}
	if err := l.archive.SetState(ctx, refused); err != nil {
		l.log.Warn("the refusal was not recorded", "error", err)
	}
	l.setState(refused)
	l.retryVersion(ctx)
	l.setState(domain.State{Connection: domain.Connecting})
}

// retryVersion repeats a fetch of the current version that has failed, until it works or ctx ends.
func (l *leader) retryVersion(ctx context.Context) {
	for failures := 1; l.device.VersionUnknown() && waits.Sleep(ctx, waits.Backoff(failures, time.Second, longestVersionPause)); failures++ {
		l.device.RefreshVersion(ctx, true)
	}
}

// withVersion adds [domain.VersionUnknown], if that holds, to a connected state that has no other problem.
func (l *leader) withVersion(state domain.State) domain.State {
	if state.Connection == domain.Connected && state.Problem == "" && l.device.VersionUnknown() {
		state.Problem = domain.VersionUnknown
	}
	return state
}
