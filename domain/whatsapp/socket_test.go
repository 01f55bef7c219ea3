package whatsapp

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/coder/websocket"
	"go.mau.fi/whatsmeow"
	"go.mau.fi/whatsmeow/store"
)

func TestAnInterruptionDoesNotWaitForTheHandshake(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	silent := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer interrupt()
		socket, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true})
		if err == nil {
			defer socket.CloseNow() //nolint:errcheck // the client has gone
			_, _, err = socket.Read(r.Context())
		}
		if err != nil {
			t.Errorf("no hello came: %v", err)
		}
	}))
	defer silent.Close()
	web := silent.Client()
	transport := web.Transport.(*http.Transport)
	transport.TLSClientConfig.ServerName = "example.com" // the name in httptest's certificate
	transport.DialContext = func(context.Context, string, string) (net.Conn, error) {
		return net.Dial("tcp", silent.Listener.Addr().String())
	}
	client := whatsmeow.NewClient(&store.Device{}, nil)
	client.SetPreLoginHTTPClient(web)

	if err := newSocket(client).dial(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the interruption", err)
	}
}
