package extract

import (
	"context"
	"errors"
	"io"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	"wamcp/domain"
	"wamcp/media/document"
)

func readOffice(_ context.Context, s source) (reading domain.Reading, err error) {
	reading.Text, reading.Processor, err = document.Office(s.file, s.size, maxText)
	switch {
	case errors.Is(err, document.ErrUnknown):
		return reading, domain.Errorf(domain.MediaUnavailable, "the file is a zip, and not a document that wamcp reads").WithRemedy(ImportZip).WithRemedy(OpenFile)
	case errors.Is(err, document.ErrTooLarge):
		return reading, tooLarge("the document unpacks to more than 128 MiB")
	case err != nil:
		return reading, unreadable("the document is damaged, or needs a password")
	}
	return reading, nil
}

// officeSettings keeps a document from running macros and from loading what it links to.
const officeSettings = `<?xml version="1.0" encoding="UTF-8"?>
<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Security/Scripting">
<prop oor:name="DisableMacrosExecution"><value>true</value></prop>
<prop oor:name="BlockUntrustedRefererLinks"><value>true</value></prop>
</item>
</oor:items>`

// readOldOffice has LibreOffice convert a copy, under a throwaway profile so that a running one is left alone.
func readOldOffice(ctx context.Context, s source) (reading domain.Reading, err error) {
	if _, err := libreOffice.find(); err != nil {
		return reading, err
	}
	from, to := conversionOf(s.Input)
	home := filepath.Join(s.Scratch, "profile")
	content, err := io.ReadAll(s.file)
	err = errors.Join(err, os.WriteFile(filepath.Join(s.Scratch, "file."+from), content, 0o600), os.MkdirAll(filepath.Join(home, "user"), 0o700),
		os.WriteFile(filepath.Join(home, "user", "registrymodifications.xcu"), []byte(officeSettings), 0o600))
	if err != nil {
		return reading, err
	}
	homeURL := url.URL{Scheme: "file", Path: path.Join("/", filepath.ToSlash(home))}
	if _, err := libreOffice.run(ctx, s.Scratch, nil, "-env:UserInstallation="+homeURL.String(), "--headless", "--convert-to", to, "file."+from); err != nil {
		return reading, err
	}
	// It exits with 0 whether or not it converted anything.
	converted, err := open(Input{Path: filepath.Join(s.Scratch, "file."+to)})
	if err != nil {
		return reading, unreadable("LibreOffice could not open the document: it is damaged, needs a password, or is not what its name says")
	}
	defer converted.file.Close()
	reading, err = readOffice(ctx, converted)
	reading.Processor = libreOffice.name
	return reading, err
}

func conversionOf(in Input) (from, to string) {
	switch ending := strings.ToLower(path.Ext(in.Name)); {
	case in.Mime == "application/vnd.ms-excel", strings.HasPrefix(ending, ".xl"):
		return "xls", "xlsx"
	case in.Mime == "application/vnd.ms-powerpoint", strings.HasPrefix(ending, ".pp"):
		return "ppt", "pptx"
	}
	return "doc", "docx"
}
