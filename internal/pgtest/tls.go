package pgtest

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"net"
	"os"
	"path/filepath"
	"time"
)

// RequireTLS restarts the server so that it refuses plain connections. It returns the file of its certificate, which signs
// itself and names only 127.0.0.1.
func (s *Server) RequireTLS() (certificate string, err error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return "", err
	}
	facts := &x509.Certificate{
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(24 * time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
	}
	facts.Subject.CommonName = "pgtest"
	signed, signErr := x509.CreateCertificate(rand.Reader, facts, facts, key.Public(), key)
	secret, keyErr := x509.MarshalPKCS8PrivateKey(key)
	err = errors.Join(signErr, keyErr,
		s.writeData("server.crt", pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed})),
		s.writeData("server.key", pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: secret})),
		s.writeData("pg_hba.conf", []byte("hostssl all all 127.0.0.1/32 scram-sha-256\n")))
	if err != nil {
		return "", err
	}
	s.Crash()
	s.settings = append(s.settings, "ssl=on")
	return filepath.Join(s.dir, "data", "server.crt"), s.Resume()
}

func (s *Server) writeData(name string, data []byte) error {
	path := filepath.Join(s.dir, "data", name)
	return errors.Join(os.WriteFile(path, data, 0o600), giveToServer(path))
}
