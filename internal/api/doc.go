// Package api holds the listings of everything that is permanent, and the tests that keep it so.
//
// A line may be added to a listing, but never changed or removed. After adding to the API, run
//
//	go test ./internal/api -update
package api
