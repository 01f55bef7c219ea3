package signature

import "wamcp/domain"

// ErrPassword is what [Open] returns, and errors.Is finds, when another password might open the file.
var ErrPassword error = domain.Errorf(domain.InvalidRequest, "the certificate's password is wrong").
	WithHint("Type the password that was chosen when the certificate was issued or exported. Capital letters matter.")

func errNotPFX() error {
	return withWhichFile(domain.Errorf(domain.InvalidRequest, "this file is not a certificate in .pfx or .p12 format"))
}

func errNoKey() error {
	return withWhichFile(domain.Errorf(domain.InvalidRequest, "this file has a certificate without its private key, so it cannot sign"))
}

func withWhichFile(refusal *domain.Error) error {
	return refusal.WithHint("Use the .pfx or .p12 file of an A1 certificate. A token, a card (A3) or a cloud certificate has no such file: " +
		"export the PDF unsigned, and sign it in that certificate's own program.")
}

func errDamaged() error {
	return withExportAgain(domain.Errorf(domain.InvalidRequest, "the certificate's file is damaged or cut short"))
}

func errProtection() error {
	return withExportAgain(domain.Errorf(domain.InvalidRequest, "the certificate's file is protected in a way that wamcp does not read"))
}

func errSeveral() error {
	return withExportAgain(domain.Errorf(domain.InvalidRequest, "the file has several certificates, and wamcp cannot tell which should sign"))
}

func withExportAgain(refusal *domain.Error) error {
	return refusal.WithHint("Export the one certificate again, with its private key, from the browser or system in which it is installed.")
}

func errKeyKind() error {
	return withOwnSigner(domain.Errorf(domain.InvalidRequest, "wamcp signs only with RSA keys of 2048 bits or more, and ECDSA keys on NIST's curves"))
}

func withOwnSigner(refusal *domain.Error) error {
	return refusal.WithHint("Export the PDF unsigned, and sign it in another program.")
}
