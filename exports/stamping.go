package exports

import "context"

// checkStamping refuses a timestamp for which no authority is set up.
func (s *Service) checkStamping(_ context.Context, request Request) error {
	if request.Timestamp {
		return errNotBuilt()
	}
	return nil
}

// stampManifest adds the manifest's timestamp to t.folder and t.result, if that was asked for.
func (t *task) stampManifest(context.Context) error { return nil }
