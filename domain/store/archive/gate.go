package archive

import (
	"context"
	"time"

	"wamcp/domain/policy"
	"wamcp/domain/text"
)

// Unrestricted shows every chat, in UTC and with nothing hidden. It is for wamcp's own bookkeeping.
var Unrestricted = View{Allow: policy.AllChats()}

// ViewOf is how a policy has the archive shown.
func ViewOf(p policy.Policy) View {
	view := View{Zone: p.Zone, Words: text.Wording(p.Language), Country: p.DefaultCountry, Allow: p.Readable, KeptFrom: p.KeptFrom(p.At)}
	if !p.KeepDeleted {
		view.EndedBy = p.At
	}
	return view
}

// Gate is how a service reads the archive: under the policy of the call, and with no way to write.
type Gate struct {
	archive  *Archive
	policies *policy.Source
}

func NewGate(a *Archive, policies *policy.Source) Gate { return Gate{a, policies} }

// Policy is the policy that a read with ctx is under.
func (g Gate) Policy(ctx context.Context) (policy.Policy, error) { return g.policies.For(ctx) }

// Read calls read with a snapshot of what the policy allows to be read.
func (g Gate) Read(ctx context.Context, read func(*Reader) error) error {
	p, err := g.Policy(ctx)
	if err != nil {
		return err
	}
	return g.archive.Read(ctx, ViewOf(p), read)
}

// ReadUnrestricted is [Gate.Read] without read_allow, for what is not shown to an assistant.
func (g Gate) ReadUnrestricted(ctx context.Context, read func(*Reader) error) error {
	p, err := g.Policy(ctx)
	if err != nil {
		return err
	}
	p.Readable = policy.AllChats()
	return g.archive.Read(ctx, ViewOf(p), read)
}

// AwaitIndex reports whether the search index is whole, after waiting for that for at most timeout.
func (g Gate) AwaitIndex(ctx context.Context, timeout time.Duration) bool {
	for deadline := time.Now().Add(timeout); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		progress, err := Query(ctx, g.archive, Unrestricted, (*Reader).Indexing)
		if err != nil || progress == nil {
			return err == nil
		}
	}
	return false
}
