package exports

import (
	"context"
	"encoding/hex"
	"io"
	"slices"

	"wamcp/domain"
	"wamcp/exports/timestamp"
)

// The remedies of a timestamp that cannot be asked for.
const (
	SetAuthority   domain.RemedyKind = "set_timestamp_authority"
	AllowAuthority domain.RemedyKind = "allow_timestamp_authority"
)

// authority returns the timestamp authority of the settings. Its URL is empty if there is none.
func (c Config) authority(ctx context.Context) (timestamp.Authority, error) {
	rules, err := c.Gate.Policy(ctx)
	if err != nil {
		return timestamp.Authority{}, err
	}
	if c.Offline && rules.TimestampURL.IsRemote() {
		return timestamp.Authority{}, domain.Errorf(domain.Offline, "the timestamp authority is not used offline").WithRemedy(AllowAuthority)
	}
	return timestamp.Authority{URL: string(rules.TimestampURL)}, nil
}

// neededAuthority is [Config.authority] for an export that cannot do without one.
func (c Config) neededAuthority(ctx context.Context) (timestamp.Authority, error) {
	authority, err := c.authority(ctx)
	if err == nil && authority.URL == "" {
		err = domain.Errorf(domain.InvalidRequest, "no timestamp authority is set up").WithRemedy(SetAuthority)
	}
	return authority, err
}

// checkStamping refuses a timestamp for which no authority is set up.
func (c Config) checkStamping(ctx context.Context, request Request) error {
	if !request.Timestamp {
		return nil
	}
	_, err := c.neededAuthority(ctx)
	return err
}

// stampManifest adds the manifest's timestamp to t.folder and t.result, if that was asked for.
func (t *task) stampManifest(ctx context.Context) error {
	if !t.Timestamp {
		return nil
	}
	authority, err := t.cfg.neededAuthority(ctx)
	if err != nil {
		return err
	}
	manifest := t.result.Manifest()
	digest, err := hex.DecodeString(manifest.SHA256)
	if err != nil {
		return err
	}
	reply, err := authority.Stamp(ctx, digest)
	if err != nil {
		return err
	}
	saved, err := t.folder.create(manifest.Path+timestampExtension, func(w io.Writer) error {
		_, err := w.Write(reply.DER)
		return err
	})
	if err != nil {
		return err
	}
	t.result.Files = slices.Insert(t.result.Files, len(t.result.Files)-1, saved)
	t.result.Timestamp = &reply.Check
	return nil
}
