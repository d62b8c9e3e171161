package document

import "time"

// SetLimit shortens the time that a conversion may take.
func (c *Converter) SetLimit(limit time.Duration) { c.limit = limit }
