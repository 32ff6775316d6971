package provider

import (
	"cmp"
	"net/url"
	"strings"

	"examen/data/record"
)

// Route is a variable that tells an agent's library where to send its requests.
type Route struct {
	Variable string
	Upstream *url.URL // where it points now, or else the vendor
	Official bool     // that is the vendor's own address

	vendor, server *vendor // whose variable it is, and who answers there
}

// Routes lists them. Libraries differ in which of a vendor's two they read first.
func (e Env) Routes() (routes []Route, err error) {
	for _, prefix := range []string{"openai", "anthropic"} {
		v, _ := splitName(prefix)
		names := []string{v.addressName(), v.variable("_API_BASE")}
		for i, name := range names {
			route, err := e.route(v, name, names[1-i])
			if err != nil {
				return nil, err
			}
			routes = append(routes, route)
		}
	}
	return routes, nil
}

// route reads .env too, since an agent that loads it would not replace the proxy's address with the file's.
func (e Env) route(v *vendor, name, other string) (Route, error) {
	setName, address := e.process.first(name, other)
	if address == "" {
		setName, address = e.file.first(name, other)
		keyName, key := e.process.first(v.keyNames()...)
		if address != "" && key != "" && key != e.file.get(keyName) {
			return Route{}, record.InputErrorf(".env sets %s, but %s is in the environment, and an address from .env "+
				"is used only with a key from the same file; put both in .env, or both in the environment",
				setName, keyName)
		}
	}
	upstream, err := url.Parse(cmp.Or(address, v.address))
	if err != nil || upstream.Host == "" || upstream.Scheme != "http" && upstream.Scheme != "https" {
		return Route{}, record.InputErrorf("%s must be an address such as %s", setName, v.address)
	}
	official := hostOf(v.address) == upstream.Host
	route := Route{Variable: name, Upstream: upstream, Official: official, vendor: v, server: v}
	for _, known := range vendors {
		if hostOf(known.address) == hostOf(upstream.String()) {
			route.server = known
		}
	}
	return route, nil
}

func hostOf(address string) string {
	parsed, _ := url.Parse(address) // it is built in, or has been parsed before
	return strings.Replace(parsed.Host, "127.0.0.1", "localhost", 1)
}

// Model gives a name from a request the prefix of whoever answers. A closed model at a local address is behind a proxy.
func (r *Route) Model(name string) string {
	if r.server.selfHosted && closedModel().MatchString(name) {
		return r.vendor.prefix + "/" + name
	}
	return r.server.prefix + "/" + name
}

// Serves reports whether a model's requests can go this way.
func (r *Route) Serves(model string) bool {
	v, _ := splitName(model)
	return v == r.server || !r.Official
}
