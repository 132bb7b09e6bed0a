package check

import (
	"net"
	"strconv"
	"strings"
)

// TCP is a check that a port accepts a connection.
type TCP struct {
	Settings
	// Address is a host and a port.
	Address string
}

// DecodeTCP reads an assert_tcp block. The result must not be run if there is a problem.
func DecodeTCP(arguments Arguments) (TCP, []Problem) {
	d := &decoder{arguments: arguments}
	address := d.get("address").required()
	t := TCP{Address: address.text(), Settings: d.settings()}
	host, port, err := net.SplitHostPort(t.Address)
	hasHost := err == nil && host != "" && !strings.ContainsAny(host, "/@? \t\r\n")
	if address.isSet() && (!hasHost || !isPort(port)) {
		address.refuse(`must be a host and a port from 1 to 65535, such as "db.example.com:5432" or "[::1]:5432"`)
	}
	return t, d.problems
}

func isPort(text string) bool {
	port, err := strconv.ParseUint(text, 10, 16)
	return err == nil && port > 0
}
