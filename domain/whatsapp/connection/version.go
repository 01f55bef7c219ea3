package connection

import (
	"context"
	"time"

	"wamcp/domain"
)

// longestVersionPause is the most time between two tries at fetching WhatsApp Web's version.
const longestVersionPause = 10 * time.Minute

// renewVersion follows a refusal of our version. It returns once the current one is known,
// or ctx has ended: another login before that would be refused too.
func (o *owner) renewVersion(ctx context.Context) {
	o.device.RefreshVersion(ctx, true)
	if !o.device.VersionUnknown() {
		return
	}
	refused := domain.State{Connection: domain.Outdated, Problem: domain.VersionUnknown}
	if err := o.Archive.SetState(ctx, refused); err != nil {
		o.Log.Warn("the refusal was not recorded", "error", err)
	}
	o.setState(refused)
	o.retryVersion(ctx)
	o.setState(domain.State{Connection: domain.Connecting})
}

// retryVersion repeats a fetch of the current version that has failed, until it works or ctx ends.
func (o *owner) retryVersion(ctx context.Context) {
	for failures := 1; o.device.VersionUnknown() && sleep(ctx, pauseAfter(failures, time.Second, longestVersionPause)); failures++ {
		o.device.RefreshVersion(ctx, true)
	}
}

// withVersion adds to a state that is otherwise well that the current version could not be fetched.
func (o *owner) withVersion(state domain.State) domain.State {
	if state.Connection == domain.Connected && state.Problem == "" && o.device.VersionUnknown() {
		state.Problem = domain.VersionUnknown
	}
	return state
}
