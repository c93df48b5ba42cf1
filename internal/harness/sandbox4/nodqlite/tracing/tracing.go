// Package tracing accepts a tracer, and traces nothing.
package tracing

import "context"

// Span is the time that one query takes.
type Span interface{ End() }

// Tracer starts spans.
type Tracer interface {
	Start(ctx context.Context, name, query string) (context.Context, Span)
}

// WithTracer returns ctx as it is.
func WithTracer(ctx context.Context, _ Tracer) context.Context { return ctx }
