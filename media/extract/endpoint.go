package extract

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"mime/multipart"
	"net/http"
	"strings"

	"wamcp/domain"
	"wamcp/media/opus"
)

const (
	transcriptions = "/audio/transcriptions"
	maxAnswer      = 1 << 20
)

// speechClient follows no redirect, which would take the audio to a host that the user did not name.
var speechClient = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

func (s Speech) isRemote() bool { return s.WhisperModel == "" && s.RemoteHost() != "" }

func (s Speech) whereAudioGoes() string {
	return "Audio leaves this machine: it is transcribed by " + s.RemoteHost() + "."
}

// post asks an OpenAI-compatible endpoint. An error never includes the response's body, which may quote the key.
func (s Speech) post(ctx context.Context, sound opus.Sound, language string) (string, error) {
	request, err := s.request(ctx, sound, language)
	if err != nil {
		return "", err
	}
	response, err := speechClient.Do(request)
	if err != nil {
		return "", domain.Errorf(domain.ProcessorUnavailable, "the speech endpoint cannot be reached").WithHint("Check speech_url, and that the service is running.")
	}
	defer response.Body.Close()
	switch status := response.StatusCode; status {
	case http.StatusOK:
	case http.StatusUnauthorized, http.StatusForbidden:
		return "", domain.Errorf(domain.ProcessorUnavailable, "the speech endpoint refused the key (HTTP %d)", status).WithRemedy(SetSpeechKey)
	case http.StatusTooManyRequests:
		return "", domain.Errorf(domain.RateLimited, "the speech endpoint takes no more for now (HTTP %d)", status).WithHint("Try later, and check the account's credit.")
	case http.StatusRequestEntityTooLarge:
		return "", tooLarge("the recording is too long for the speech endpoint")
	default:
		return "", domain.Errorf(domain.ProcessorUnavailable, "the speech endpoint answered HTTP %d", status).WithHint("Check speech_url and speech_model, or try later.")
	}
	// whisper.cpp's server reports its failures under HTTP 200.
	var answer struct {
		Text *string `json:"text"`
	}
	if err := json.NewDecoder(io.LimitReader(response.Body, maxAnswer)).Decode(&answer); err != nil || answer.Text == nil {
		return "", domain.Errorf(domain.ProcessorUnavailable, "the speech endpoint's answer holds no transcript").WithHint("Check speech_url and speech_model.")
	}
	return *answer.Text, nil
}

func (s Speech) request(ctx context.Context, sound opus.Sound, language string) (*http.Request, error) {
	var body bytes.Buffer
	form := multipart.NewWriter(&body) // writing to a buffer cannot fail
	file, _ := form.CreateFormFile("file", "sound.wav")
	_, _ = file.Write(sound.WAV())
	if language != "" {
		_ = form.WriteField("language", language)
	}
	_ = form.WriteField("model", s.Model)
	_ = form.WriteField("response_format", "json")
	_ = form.Close()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, strings.TrimSuffix(s.URL, transcriptions)+transcriptions, &body)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", form.FormDataContentType())
	if s.Key != "" {
		request.Header.Set("Authorization", "Bearer "+string(s.Key))
	}
	return request, nil
}
