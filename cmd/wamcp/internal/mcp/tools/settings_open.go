package tools

import "wamcp/domain"

const openedHint = "wamcp's page is opening in the browser of the computer on which wamcp runs. Only the user can see and use it. " +
	"Tell them what to do there, and go on when they say that they have."

// openPage is op open. It can only start the page: nothing of the page comes back.
func openPage(c configCall, request settingsRequest) (result settingsResult, err error) {
	if request.Key != "" || request.Value != nil && *request.Value != "" {
		return result, domain.Errorf(domain.InvalidRequest, "op open takes no other field").WithHint("Leave out key and value.")
	}
	if c.openPage == nil {
		return result, domain.Errorf(domain.InvalidRequest, "this process has no page").WithHint("The user can run `wamcp open`.")
	}
	if err := c.openPage(); err != nil {
		return result, err
	}
	result.Opened = true
	result.Hint = openedHint
	return result, nil
}
