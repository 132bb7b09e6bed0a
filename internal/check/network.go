package check

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"syscall"
	"time"
)

// stage is how far a probe of the network has come. Its value starts a sentence, and the peer's address follows.
type stage string

const (
	stageLookup     stage = "The name lookup of"
	stageConnection stage = "The connection to"
	stageTLS        stage = "The TLS handshake with"
	stageStatus     stage = "Waiting for the status from"
	stageBody       stage = "Reading the body from"
)

// explainNetwork words an error as the stage at which it came, its cause, and the fix.
// timeout is the one that has run out, or zero.
func explainNetwork(at stage, peer string, err error, timeout time.Duration) string {
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		at = stageLookup
	}
	fix := map[stage]string{
		stageLookup:     "Correct the name, or run this where DNS knows it.",
		stageConnection: "Check the host and the port, that the service is up, and that no firewall is in the way.",
		stageTLS:        "Check that this port serves TLS 1.2 or later.",
		stageStatus:     "Check that this port serves HTTP, that the URL's scheme is the right one, and the server's log.",
		stageBody:       "Check the server's log.",
	}[at]
	if timeout > 0 {
		return fmt.Sprintf("%s %s timed out after %s. %s If it is only slow, raise timeout.", at, peer, timeout, fix)
	}
	cause := describeCause(err)
	if tlsCause, tlsFix := explainTLS(err); tlsCause != "" {
		at, cause, fix = stageTLS, tlsCause, tlsFix
	}
	return fmt.Sprintf("%s %s failed: %s. %s", at, peer, cause, fix)
}

// describeCause never includes a URL or what the peer sent, both of which net/http puts in quotes.
func describeCause(err error) string {
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return lookup.Err
	}
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return strings.TrimSuffix(errno.Error(), ".")
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return "the connection was closed too early"
	}
	cause, _, _ := strings.Cut(err.Error(), `"`)
	return printable(strings.TrimPrefix(strings.TrimRight(cause, ": "), "tls: "))
}

func explainTLS(err error) (cause, fix string) {
	if _, ok := errors.AsType[x509.UnknownAuthorityError](err); ok {
		return "the certificate is signed by an unknown authority",
			"For a private authority, put its certificate in ca_cert_pem. " +
				"Otherwise make the server send its intermediate certificates."
	}
	if _, ok := errors.AsType[x509.HostnameError](err); ok {
		return "the certificate is for another name", "Use a name that the certificate has, " +
			"or give the server one for this name."
	}
	if invalid, ok := errors.AsType[x509.CertificateInvalidError](err); ok && invalid.Reason == x509.Expired {
		return "the certificate has expired, or is not valid yet", "Renew it, or correct this machine's clock."
	}
	if refused, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return "the certificate was refused (" + describeCause(refused.Err) + ")", "Give the server a valid one, " +
			"or set ca_cert_pem."
	}
	return "", ""
}
