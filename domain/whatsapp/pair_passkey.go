package whatsapp

import (
	"context"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"go.mau.fi/whatsmeow/types"
	"go.mau.fi/whatsmeow/types/events"

	"wamcp/domain"
)

// passkeyLife is how long WhatsApp's challenge is reported to last.
const passkeyLife = 10 * time.Minute

// passkeyFunction takes WebAuthn's options. It asks from a button, since a browser may refuse a page
// that was not clicked, and gives its answer in short lines, since a terminal cuts a long one.
// It is shown as one line, so it has no comments.
//
//go:embed pair_passkey.js
var passkeyFunction string

// presentPasskey has the person sign WhatsApp's challenge, and passes the signature on.
func (p *pairer) presentPasskey(ctx context.Context, options *types.WebAuthnPublicKey) error {
	if p.pairing.Passkey == nil {
		return passkeyFailure("WhatsApp asked for a passkey")
	}
	script, err := passkeyScript(*options)
	if err != nil {
		return err
	}
	var response *types.WebAuthnResponse
	err = p.pairing.Passkey(ctx, script, func(answer string) (err error) {
		response, err = readPasskeyAnswer(answer, options.Challenge)
		return err
	})
	if err != nil {
		return passkeyFailure("WhatsApp asked for a passkey, and %v", err)
	}
	if err := p.client.SendPasskeyResponse(ctx, response); err != nil {
		return passkeyFailure("WhatsApp did not accept the passkey: %s", redacted(err))
	}
	return nil
}

// confirmPasskey hands the phone our keys. For five minutes the scanned or typed code proves that it
// is the right phone; after that, the person has to compare another.
func (p *pairer) confirmPasskey(ctx context.Context, e *events.PairPasskeyConfirmation) error {
	if !e.SkipHandoffUX {
		same, err := p.pairing.Compare(ctx, e.Code)
		if err != nil {
			return passkeyFailure("the phone's code had to be compared, and %v", err)
		}
		if !same {
			return passkeyFailure("the phone showed another code, so it was not linked")
		}
	}
	if err := p.client.SendPasskeyConfirmation(ctx); err != nil {
		return passkeyFailure("WhatsApp did not finish the passkey exchange: %s", redacted(err))
	}
	return nil
}

func passkeyScript(options types.WebAuthnPublicKey) (string, error) {
	// A browser refuses null for a list.
	options.AllowCredentials = append([]types.AllowedCredential{}, options.AllowCredentials...)
	for i := range options.AllowCredentials {
		allowed := &options.AllowCredentials[i]
		allowed.Transports = append([]string{}, allowed.Transports...)
	}
	encoded, err := json.Marshal(&options)
	return fmt.Sprintf("%s(%s)", strings.Join(strings.Fields(passkeyFunction), " "), encoded), err
}

// readPasskeyAnswer catches what a person can paste by mistake, since WhatsApp gives only one try.
func readPasskeyAnswer(answer string, challenge []byte) (*types.WebAuthnResponse, error) {
	var response types.WebAuthnResponse
	var signed struct{ Challenge string }
	switch {
	case json.Unmarshal([]byte(answer), &response) != nil, json.Unmarshal(response.Response.ClientDataJSON, &signed) != nil,
		len(response.RawID) == 0, len(response.Response.AuthenticatorData) == 0, len(response.Response.Signature) == 0:
		return nil, errors.New("that is not the whole of the browser's answer, from { to }")
	case signed.Challenge != base64.RawURLEncoding.EncodeToString(challenge):
		return nil, errors.New("that answer is from an earlier try; run the script that is shown now")
	}
	return &response, nil
}

func passkeyFailure(format string, args ...any) error {
	return domain.Errorf(domain.NotLinked, format, args...).WithRemedy(domain.NeedsPasskey.Remedy())
}
