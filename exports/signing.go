package exports

import (
	"context"
	"errors"
	"io"
	"os"
	"sync"

	"wamcp/domain"
	"wamcp/exports/signature"
	"wamcp/exports/timestamp"
)

// keys holds the [signing] of each export, by its ID, from its submission until its job ends. No record ever has one.
type keys struct{ sync.Map }

// signing is how an export's PDFs are signed.
type signing struct {
	signer *signature.Signer
	// stamp is nil if no timestamp authority is set up.
	stamp signature.Stamp
}

// CheckSignable refuses a format that cannot be signed. A front end calls it before it asks for a password.
func CheckSignable(format Format) error {
	format, err := parseFormat(string(format))
	if err == nil && format != PDF {
		return domain.Errorf(domain.InvalidRequest, "only a PDF can be signed").WithHint("Choose the format PDF, or export with no signature.")
	}
	return err
}

// StartSigned is [Service.Start] for an export whose every PDF is signed. Only this process can finish it.
// Signing is an act in the owner's name, so no tool may call this.
func (s *Service) StartSigned(ctx context.Context, selectors Selectors, request Request, signer *signature.Signer) (domain.JobID, error) {
	if err := CheckSignable(request.Format); err != nil {
		return "", err
	}
	authority, err := s.cfg.authority(ctx)
	if err != nil {
		return "", err
	}
	request.Sign = true
	if request, err = s.resolve(ctx, selectors, request); err != nil {
		return "", err
	}
	s.keys.Store(request.ExportID, &signing{signer, stampBy(authority)})
	id, err := s.Submit(ctx, request)
	if err != nil {
		s.keys.forget(request)
	}
	return id, err
}

// stampBy returns nil if no authority is set up.
func stampBy(authority timestamp.Authority) signature.Stamp {
	if authority.URL == "" {
		return nil
	}
	return func(ctx context.Context, digest []byte) ([]byte, error) {
		reply, err := authority.Stamp(ctx, digest)
		return reply.Token, err
	}
}

// of returns how a job signs, or nil if this process has no key for it.
func (k *keys) of(request Request) *signing {
	held, _ := k.Load(request.ExportID)
	how, _ := held.(*signing)
	return how
}

func (k *keys) forget(request Request) { k.Delete(request.ExportID) }

// checkSealing refuses, before any work, an export that could not be signed or stamped.
func (t *task) checkSealing(ctx context.Context) error {
	if t.Sign && t.signing == nil {
		return domain.Errorf(domain.InvalidRequest, "the export was interrupted before it was signed, and wamcp does not keep the certificate").
			WithHint("Export again, with the certificate and its password.")
	}
	return t.cfg.checkStamping(ctx, t.Request) // the authority may have been unset since a repetition's first export
}

// signatureRoom is how many bytes a volume leaves for its signature.
func (t *task) signatureRoom() int64 {
	if t.signing == nil {
		return 0
	}
	return int64(t.signing.signer.Room(t.signing.stamp != nil))
}

// sign signs a volume that is in t.folder, if that was asked for.
func (t *task) sign(ctx context.Context, volume File) (File, error) {
	if !t.Sign {
		return volume, nil
	}
	pdf, err := os.ReadFile(t.folder.path(volume.Path))
	if err != nil {
		return File{}, err
	}
	update, err := t.signing.signer.Sign(ctx, pdf, t.cfg.Now(), t.signing.stamp)
	if err != nil {
		return File{}, err
	}
	return t.folder.create(volume.Path, func(w io.Writer) error {
		_, first := w.Write(pdf)
		_, second := w.Write(update)
		return errors.Join(first, second)
	})
}
