package main

import (
	"strings"

	"github.com/spf13/cobra"

	"wamcp/domain"
	"wamcp/exports"
)

const signFlag = "sign"

// exportFlags is the command line of an export.
type exportFlags struct {
	// These three are whole only after [exportFlags.read].
	selectors exports.Selectors
	request   exports.Request
	output    exports.Destination

	dryRun, includeMedia      bool
	format, participants, pfx string
	messageIDs, types, redact []string
}

func (f *exportFlags) declare(cmd *cobra.Command) {
	flags, request := cmd.Flags(), &f.request
	flags.StringVar(&request.PeriodText, "period", "", help(`such as "semana passada"; by default all time`))
	flags.BoolVar(&request.AllChats, "all-chats", false, help("every chat of the period, in a folder for each"))
	flags.StringSliceVar(&f.messageIDs, "message-ids", nil, help("only the messages with these `IDS`, of any chats"))
	flags.StringVar(&request.Query, "query", "", help("only the messages that have all these words"))
	flags.StringVar(&f.selectors.Sender, "sender", "", help("only the messages of this person"))
	flags.IntVar(&request.Context, "context", 0, help("add this many messages before and after each chosen one"))
	flags.BoolVar(&f.dryRun, "dry-run", false, help("show what would be exported, and write nothing"))

	flags.StringVar(&f.format, "format", "", help("one of %s; by default as the output's name says, or else json (pdf with --sign)", formatNames(false)))
	flags.StringSliceVar(&f.types, "types", nil, help("with --format files: only these `TYPES`, such as document,image"))
	flags.StringSliceVar(&request.Extensions, "extensions", nil, help("with --format files: only these `EXTENSIONS`, such as xml,pdf"))
	flags.StringVarP(&f.output.Path, "output", "o", "", help("file or folder to copy the export to; it also stays in the profile"))
	flags.BoolVar(&f.output.Replace, "force", false, help("let the output replace an earlier export, or any file of the same name"))
	flags.BoolVar(&request.Zip, "zip", false, help("also pack all the files in one zip"))

	flags.StringSliceVar(&f.redact, "redact", nil, help("`KINDS` of data to remove everywhere: phones, cpf, emails"))
	flags.StringArrayVar(&f.selectors.Redacted, "redact-people", nil, help("give the `PERSON` a pseudonym; repeat the flag for each"))
	flags.StringArrayVar(&request.Redact.Texts, "redact-text", nil, help("remove this `TEXT` everywhere; repeat the flag for each"))
	flags.BoolVar(&request.Timestamp, "timestamp", false, help("have the authority in the setting timestamp_url stamp the manifest"))
	flags.StringVar(&f.pfx, signFlag, "", help("sign each pdf with the certificate in `FILE.pfx`; its password is asked for, or read from stdin"))

	flags.BoolVar(&f.includeMedia, "include-media", false, help("bundle the original attachments; the default for %s", formatNames(true)))
	flags.BoolVar(&request.Transcribe, "transcribe", false, help("first transcribe the audio"))
	flags.StringVar(&f.participants, "participants", string(domain.ListAuthors), help("whom a group's export lists: authors, or all its members"))
	flags.BoolVar(&request.AttachJSON, "attach-json", false, help("embed the JSON export in a pdf"))
	flags.Float64Var(&request.MaxPartMB, "max-part-mb", 0, help("split the document into volumes of at most this many megabytes"))
	flags.BoolVar(&request.Backfill, "backfill", true, help("ask the phone for what the archive lacks"))
	flags.IntVar(&request.MaxMessages, "max-messages", 0, help("keep only this many of the newest messages"))
	flags.IntVar(&request.MaxSeconds, "max-seconds", 0, help("time for asking the phone, again for media and again for transcribing (default 300)"))
}

// read completes the request, or says what is wrong with the command line.
func (f *exportFlags) read(g *globals, cmd *cobra.Command, chats []string) error {
	request := &f.request
	switch {
	case len(chats) == 0 && !request.AllChats && len(f.messageIDs) == 0:
		return g.usagef("name a chat, or give --message-ids or --all-chats")
	case request.MaxMessages < 0 || request.MaxSeconds < 0:
		return g.usagef("--max-messages and --max-seconds cannot be negative")
	}
	// An empty variable in a script must not export more than was meant.
	for _, name := range []string{"message-ids", "query", "sender", "types", "extensions", "redact", "redact-people", "redact-text", signFlag} {
		if flag := cmd.Flag(name); flag.Changed && (flag.Value.String() == "" || flag.Value.String() == "[]") {
			return g.usagef("--%s is empty; give it a value, or leave it out", name)
		}
	}
	f.selectors.Chats = chats
	request.MessageIDs = listOf[domain.MessageID](f.messageIDs)
	request.Types = listOf[domain.MessageType](f.types)
	request.Redact.Kinds = listOf[domain.RedactionKind](f.redact)
	request.Participants = domain.Listing(f.participants)
	if cmd.Flags().Changed("include-media") {
		request.IncludeMedia = &f.includeMedia
	}
	request.Format = exports.Format(f.format)
	request.Sign = cmd.Flags().Changed(signFlag)
	if err := f.output.Apply(request); err != nil || !request.Sign {
		return err
	}
	return exports.CheckSignable(request.Format)
}

// listOf converts the values of a flag that were parted by commas.
func listOf[T ~string](values []string) (list []T) {
	for _, value := range values {
		list = append(list, T(strings.TrimSpace(value)))
	}
	return list
}

// formatNames lists the formats, or only those that bundle the attachments by default.
func formatNames(onlyWithMedia bool) string {
	var names []string
	for _, info := range exports.Formats {
		if info.IncludesMedia || !onlyWithMedia {
			names = append(names, string(info.Name))
		}
	}
	return strings.Join(names, ", ")
}
