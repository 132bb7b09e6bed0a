// Package leaktest plants a marker in each place where a secret can enter a run of tfassert,
// and searches all that the run publishes for them. It has only tests.
package leaktest
