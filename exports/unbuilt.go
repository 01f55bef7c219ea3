package exports

import "errors"

func errNotBuilt() error { return errors.ErrUnsupported }
