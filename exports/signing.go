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

// keys holds the [signing] of each export, by its ID, from its submission until its job starts. No record ever has one.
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
		s.keys.Delete(request.ExportID)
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

// take returns how a starting job signs, or nil if it does not.
func (k *keys) take(request Request) (*signing, error) {
	if !request.Sign {
		return nil, nil
	}
	held, isHere := k.LoadAndDelete(request.ExportID)
	if !isHere {
		return nil, domain.Errorf(domain.InvalidRequest, "the export was interrupted before it was signed, and wamcp does not keep the certificate").
			WithHint("Export again, with the certificate and its password.")
	}
	return held.(*signing), nil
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
