// Package browsertest drives the pages of a built jfrdump in headless Chromium, and one of them in Firefox.
//
// It is a module of its own so that the browser's driver stays out of jfrkit's
// dependencies. Run it with .ci/web, or with go test in this directory.
package browsertest
