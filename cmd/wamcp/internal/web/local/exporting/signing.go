package exporting

import (
	"errors"
	"io"
	"net/http"

	"wamcp/cmd/wamcp/internal/web/local"
	"wamcp/exports"
	"wamcp/exports/signature"
)

// openSigner opens the form's certificate, which is only in memory. A refusal is for the field that must change.
func openSigner(r *local.Request, format exports.Format) (*signature.Signer, error) {
	const certificateField = "exports-certificate"
	if err := exports.CheckSignable(format); err != nil {
		return nil, err
	}
	file, _, err := r.FormFile("certificate")
	if errors.Is(err, http.ErrMissingFile) || errors.Is(err, http.ErrNotMultipart) {
		return nil, local.AtField(certificateField, r.Refusal("Choose your certificate's file, which ends in .pfx or .p12."))
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	pfx, err := io.ReadAll(file)
	if err != nil {
		return nil, err
	}
	signer, err := signature.Open(pfx, r.PostFormValue("password"), r.Now)
	switch {
	case errors.Is(err, signature.ErrPassword):
		return nil, local.AtField("exports-password", err)
	case err != nil:
		return nil, local.AtField(certificateField, err)
	}
	return signer, nil
}

func (s screens) startSigned(r *local.Request, c choices) (local.Done, error) {
	signer, err := openSigner(r, c.request.Format)
	if err != nil {
		return local.Done{}, err
	}
	id, err := s.exports.StartSigned(r.Context(), c.selectors, c.request, signer)
	return local.Done{Next: jobScreen(id)}, err
}
