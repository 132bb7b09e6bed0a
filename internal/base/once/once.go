// Package once holds results that are worked out when they are first needed. Its zero values are ready, and safe for concurrent use.
package once

import "sync"

// Value is one such result.
type Value[V any] struct {
	once  sync.Once
	value V
	err   error
}

// Get calls compute the first time. Other callers wait for it.
func (v *Value[V]) Get(compute func() V) V {
	v.once.Do(func() { v.value = compute() })
	return v.value
}

// Try is [Value.Get] for work that can fail. The error is kept too.
func (v *Value[V]) Try(compute func() (V, error)) (V, error) {
	v.once.Do(func() { v.value, v.err = compute() })
	return v.value, v.err
}

// Map holds one result for each key.
type Map[K comparable, V any] struct {
	values sync.Map
}

// Get calls compute the first time for each key. Only callers with the same key wait for it.
func (m *Map[K, V]) Get(key K, compute func() V) V {
	return m.at(key).Get(compute)
}

// Try is [Map.Get] for work that can fail. The error is kept too.
func (m *Map[K, V]) Try(key K, compute func() (V, error)) (V, error) {
	return m.at(key).Try(compute)
}

func (m *Map[K, V]) at(key K) *Value[V] {
	value, found := m.values.Load(key)
	if !found {
		value, _ = m.values.LoadOrStore(key, new(Value[V]))
	}
	return value.(*Value[V])
}
