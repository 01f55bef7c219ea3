package extract

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"mime/multipart"
	"net/http"
	"path"
	"strings"
	"time"

	"wamcp/domain"
	"wamcp/media/opus"
	"wamcp/media/speech"
)

const (
	transcriptions = "/audio/transcriptions"
	maxAnswer      = 1 << 20
	// endpointPiece takes 10 MB as WAV, where OpenAI and Groq take 25.
	endpointPiece = 5 * time.Minute
)

// speechClient follows no redirect, which would take the audio to a host that the user did not name.
var speechClient = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

func (s Speech) isRemote() bool { return s.WhisperModel == "" && s.RemoteHost() != "" }

func (s Speech) whereAudioGoes() string {
	return "Audio leaves this machine: it is transcribed by " + s.RemoteHost() + "."
}

// The models of hosted endpoints. OpenAI retires whisper-1 on 2027-02-26, and servers that imitate OpenAI's answer to that name.
const retiredModel, openAIModel, groqModel = "whisper-1", "gpt-transcribe", "whisper-large-v3-turbo"

// models lists what to ask the endpoint for, until it knows one.
func (s Speech) models() []string {
	switch host := "." + strings.ToLower(s.RemoteHost()); {
	case s.Model != "" && s.Model != retiredModel:
		return []string{s.Model}
	case strings.HasSuffix(host, ".groq.com"):
		return []string{groqModel}
	case strings.HasSuffix(host, ".openai.com") && s.Model == "":
		return []string{openAIModel}
	}
	return []string{retiredModel, openAIModel, groqModel}
}

// errUnknownModel is how an endpoint refuses a model, or a request that it takes for malformed.
var errUnknownModel = errors.New("unknown model")

func (s Speech) endpointListener(language string) listener {
	models := s.models()
	return listener{processor: "speech_endpoint", longest: endpointPiece, hear: func(ctx context.Context, piece opus.Sound, sounds speech.Sounds) (string, error) {
		for {
			heard, err := s.post(ctx, piece, models[0], language)
			switch words := speech.Words(heard); {
			case errors.Is(err, errUnknownModel) && len(models) > 1:
				models = models[1:]
			case sounds != speech.Voiced && speech.IsSignOff(words):
				return "", err
			default:
				return words, err
			}
		}
	}}
}

// post asks an OpenAI-compatible endpoint. An error never includes the response's body, which may quote the key.
func (s Speech) post(ctx context.Context, sound opus.Sound, model, language string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, pieceTimeout)
	defer cancel()
	request, err := s.request(ctx, sound, model, language)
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
	case http.StatusBadRequest, http.StatusNotFound, http.StatusGone:
		return "", errors.Join(errUnknownModel, domain.Errorf(domain.ProcessorUnavailable, "the speech endpoint answered HTTP %d", status).
			WithHint("It may not have the model, or may have retired it. Check speech_url and speech_model; left empty, that takes a current one."))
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

func (s Speech) request(ctx context.Context, sound opus.Sound, model, language string) (*http.Request, error) {
	var body bytes.Buffer
	form := multipart.NewWriter(&body) // writing to a buffer cannot fail
	file, _ := form.CreateFormFile("file", "sound.wav")
	_, _ = file.Write(sound.WAV())
	switch {
	case language == "":
	case strings.HasPrefix(path.Base(model), openAIModel): // a gateway may put "openai/" before the name
		_ = form.WriteField("languages[]", language)
	default:
		_ = form.WriteField("language", language)
	}
	_ = form.WriteField("model", model)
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
