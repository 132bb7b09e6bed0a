// Package moto starts moto, a mock of AWS, on loopback, for tests and benchmarks.
package moto

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/process"
)

// Version is that of the conda-forge package.
const Version = "5.1.22"

// Arguments keep the AWS provider, and the s3 backend, from asking anyone who they are.
const Arguments = `
  region                      = "us-east-1"
  skip_credentials_validation = true
  skip_metadata_api_check     = true
`

// Provider configures the AWS provider for a [Server].
const Provider = "provider \"aws\" {" + Arguments + `  skip_requesting_account_id  = true
  s3_use_path_style           = true
}
`

// Server is a running moto, which keeps everything in memory.
type Server struct {
	URL string
	// OldBackend adds to Env the only variables that the s3 backend of Terraform 1.5 knows. The provider warns of them.
	OldBackend bool

	child *process.Child
}

var listening = regexp.MustCompile(`Running on (http://127\.0\.0\.1:\d+)`)

// Start runs the moto_server at that path on a free port, and returns once it listens.
func Start(program string) (*Server, error) {
	reader, writer := io.Pipe()
	child, err := process.Start(process.Command{
		Args:   []string{program, "-H", "127.0.0.1", "-p", "0"},
		Env:    []string{"PATH=" + os.Getenv("PATH"), "AWS_EC2_METADATA_DISABLED=true", "MOTO_EC2_LOAD_DEFAULT_AMIS=false"},
		Stdout: writer, Stderr: writer, EndWithParent: true,
	})
	if err != nil {
		return nil, err
	}
	go func() {
		_, _ = child.Wait()
		_ = writer.Close()
	}()
	// Once the reader is closed, the rest of the log is discarded.
	defer func() { _ = reader.Close() }()
	var log strings.Builder
	for lines := bufio.NewScanner(reader); lines.Scan(); {
		if match := listening.FindStringSubmatch(lines.Text()); match != nil {
			return &Server{URL: match[1], child: child}, nil
		}
		fmt.Fprintln(&log, lines.Text())
	}
	return nil, fmt.Errorf("moto did not start:\n%s", &log)
}

// Stop ends the server.
func (s *Server) Stop() { s.child.Kill() }

// Env returns the variables that send every call of the provider and of the s3 backend to the server, with dummy keys.
func (s *Server) Env() []string {
	env := []string{
		"AWS_ENDPOINT_URL=" + s.URL, "AWS_EC2_METADATA_DISABLED=true",
		"AWS_ACCESS_KEY_ID=dummy", "AWS_SECRET_ACCESS_KEY=dummy", "AWS_REGION=us-east-1",
		"AWS_CONFIG_FILE=" + os.DevNull, "AWS_SHARED_CREDENTIALS_FILE=" + os.DevNull,
	}
	if s.OldBackend {
		env = append(env, "AWS_S3_ENDPOINT="+s.URL, "AWS_STS_ENDPOINT="+s.URL, "AWS_IAM_ENDPOINT="+s.URL, "AWS_DYNAMODB_ENDPOINT="+s.URL)
	}
	return env
}

// S3 makes one request for a bucket or an object, such as "states/app.tfstate", and returns the status and the body.
func (s *Server) S3(method, path, body string) (status int, _ string, _ error) {
	request, err := http.NewRequest(method, s.URL+"/"+path, strings.NewReader(body))
	if err != nil {
		return 0, "", err
	}
	// moto reads the service from this header, and checks no signature.
	request.Header.Set("Authorization", "AWS4-HMAC-SHA256 Credential=dummy/20270101/us-east-1/s3/aws4_request, SignedHeaders=host, Signature=0")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, "", err
	}
	defer func() { _ = response.Body.Close() }()
	content, err := io.ReadAll(response.Body)
	return response.StatusCode, string(content), err
}
