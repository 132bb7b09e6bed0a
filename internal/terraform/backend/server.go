package backend

import (
	"cmp"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// parseURL takes a URL or a bare host, and returns nil if it is unknown or malformed.
func parseURL(address string) *url.URL {
	if !strings.Contains(address, "://") {
		address = "//" + address
	}
	parsed, err := url.Parse(address)
	if err != nil || !isKnown(address) {
		return nil
	}
	return parsed
}

// serverOf returns the host, port and path of an address in one spelling, without its scheme and its credentials.
func serverOf(address string) string {
	parsed := parseURL(address)
	if parsed == nil {
		return unknown
	}
	server := hostName(parsed.Hostname())
	if port := parsed.Port(); port != "" && port != "80" && port != "443" {
		server += ":" + port
	}
	return server + strings.TrimRight(parsed.Path, "/")
}

func hostName(host string) string {
	if host == "127.0.0.1" || host == "::1" {
		return "localhost"
	}
	return strings.TrimSuffix(strings.ToLower(host), ".")
}

// serverOutside is [serverOf], but returns "" for a host in one of a vendor's domains. Such an endpoint, be it regional
// or private, is only another way to the same buckets.
func serverOutside(address string, domains ...string) string {
	parsed := parseURL(address)
	if parsed != nil && slices.ContainsFunc(domains, func(domain string) bool {
		return strings.HasSuffix("."+hostName(parsed.Hostname()), "."+domain)
	}) {
		return ""
	}
	return serverOf(address)
}

// resourceOf is [serverOf] with the query. The spelling has the rest that a server might go by: a slash at the end of
// the path, and the parameters that look like credentials.
func resourceOf(address string) (resource, spelling string) {
	parsed := parseURL(address)
	if parsed == nil {
		return unknown, ""
	}
	query, err := url.ParseQuery(parsed.RawQuery)
	if err != nil {
		return serverOf(address) + "?" + parsed.RawQuery, parsed.Path
	}
	spelling = parsed.Path + "?" + query.Encode()
	maps.DeleteFunc(query, func(name string, _ []string) bool {
		return credentialName.MatchString(strings.ToLower(name))
	})
	return serverOf(address) + "?" + query.Encode(), spelling
}

// postgresDatabase returns the server and the database that a connection string names, with the defaults of
// PostgreSQL's clients.
func postgresDatabase(connection string, getenv func(string) string) (server, database string) {
	options, ok := postgresOptions(connection)
	if !ok {
		return unknown, unknown
	}
	option := func(name, variable string) string { return cmp.Or(options[name], getenv(variable)) }
	// A service is defined in a file that is not read, so its name stands for the server.
	if service := option("service", "PGSERVICE"); service != "" {
		return "service " + service + " " + options["host"] + ":" + options["port"], options["dbname"]
	}
	server = hostName(cmp.Or(option("host", "PGHOST"), "localhost")) + ":" + cmp.Or(option("port", "PGPORT"), "5432")
	if connection == "" && getenv("PGHOST") == "" {
		// The job that plans the root most likely has a PG_CONN_STR that this one lacks.
		server = unknown
	}
	// Without a database, the server takes the one that is named after the user.
	return server, cmp.Or(option("dbname", "PGDATABASE"), option("user", "PGUSER"), unknown)
}

var (
	postgresOption = regexp.MustCompile(`^(\w+)\s*=\s*(?:'((?:[^'\\]|\\.)*)'|((?:[^\s\\]|\\.)*))\s*`)
	postgresEscape = regexp.MustCompile(`\\(.)`)
)

// postgresOptions reads both forms of a connection string: a URL, and NAME=VALUE words.
func postgresOptions(connection string) (options map[string]string, ok bool) {
	options = map[string]string{}
	if strings.HasPrefix(connection, "postgres://") || strings.HasPrefix(connection, "postgresql://") {
		parsed := parseURL(connection)
		if parsed == nil {
			return nil, false
		}
		options["host"], options["port"] = parsed.Hostname(), parsed.Port()
		options["user"], options["dbname"] = parsed.User.Username(), strings.TrimPrefix(parsed.Path, "/")
		for name, values := range parsed.Query() {
			options[name] = values[0]
		}
		return options, true
	}
	for rest := strings.TrimSpace(connection); rest != ""; {
		match := postgresOption.FindStringSubmatch(rest)
		if match == nil {
			return nil, false
		}
		options[match[1]] = postgresEscape.ReplaceAllString(match[2]+match[3], "$1")
		rest = rest[len(match[0]):]
	}
	return options, true
}
