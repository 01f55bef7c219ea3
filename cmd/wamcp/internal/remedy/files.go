package remedy

import (
	"wamcp/media"
	"wamcp/media/extract"
)

var ofFiles = []wording{
	{kind: media.FindFiles, text: "Find messages that have one with whatsapp_find, scope files."},
	{kind: media.TranscribeBatch, text: "whatsapp_understand takes a batch and has no such limit."},
	{kind: media.ShowScans, text: "whatsapp_understand shows them as pictures, given this message_id alone and page."},
	{kind: media.InstallOCR, text: "There is no OCR: %s. %s"},
	{kind: extract.OpenFile, text: "whatsapp_get_media gives the file itself, for the user to open."},
	{kind: extract.ShowPicture, text: "Meanwhile, whatsapp_get_media shows the picture itself."},
	{kind: extract.ImportZip, text: "If it is a chat exported from WhatsApp, call whatsapp_jobs with op import and this message_id."},
	{kind: extract.SetUpSpeech, text: "To keep audio on this machine, use whisper.cpp. %s Then download a ggml model and run `wamcp config set whisper_model PATH`. " +
		"Or run `wamcp config set speech_url URL` for an OpenAI-compatible service; audio then leaves this machine."},
	{kind: extract.SetWhisperModel, text: "Run `wamcp config set whisper_model PATH` with the path of a ggml model."},
	{kind: extract.SetSpeechKey, text: "Run `wamcp config set speech_key -` and paste the key."},
	{kind: extract.AllowSpeechHost, text: "Start wamcp without --offline."},
}
