package provider

import (
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"syscall"
	"time"
)

// explain turns any error of an exchange into a fault.
func (e *endpoint) explain(err error) *Fault {
	if fault, ok := errors.AsType[*Fault](err); ok {
		return fault
	}
	if f, ok := errors.AsType[*failure](err); ok {
		return e.explainFailure(f)
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	cause := e.quote(err.Error())
	check := "check " + e.vendor.addressName()
	_, badCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	op, _ := errors.AsType[*net.OpError](err)
	switch {
	case badCertificate || errors.Is(err, http.ErrSchemeMismatch):
		return &Fault{Kind: Fatal, Cause: fmt.Sprintf("no secure connection to %s: %s", e.place(), cause), Cure: check}
	case errors.Is(err, syscall.EMFILE):
		return &Fault{Kind: RateLimited, Cause: "too many open connections for this machine"}
	case op != nil && (op.Op == "dial" || op.Op == "proxyconnect"):
		cause = "nothing answers at " + e.place() + ": " + cause
		return &Fault{Kind: Unreachable, Cause: cause, Cure: check + " and the network"}
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return &Fault{Kind: Passing, Cause: "the connection closed before the reply was complete"}
	}
	return &Fault{Kind: Passing, Cause: "the request failed: " + cause}
}

func (e *endpoint) explainFailure(f *failure) *Fault {
	said := e.quote(f.message)
	if f.status != 0 {
		said = strings.TrimSuffix(fmt.Sprintf("HTTP %d: %s", f.status, said), ": ")
	}
	fatal := func(cause, cure string) *Fault {
		return &Fault{Kind: Fatal, Cause: cause + " (" + said + ")", Cure: cure, Wait: f.wait}
	}
	status, retry := f.status, f.header.Get("X-Should-Retry")
	fault := &Fault{Kind: Rejected, Cause: said, Wait: f.wait, TooLong: f.tooLong(), ContextFull: f.contextFull()}
	switch {
	case f.longLimit() && f.wait >= time.Hour:
		wait := strings.TrimSuffix(f.wait.Round(time.Minute).String(), "0s")
		return fatal("the provider's limit is reached", "resume in "+wait+", or raise the limit")
	case f.spent():
		return fatal("the account's credit or quota is spent", "add credit or raise the limit, then resume")
	case f.longLimit():
		return fatal("the provider's limit for the day or longer is reached",
			"resume once it resets, or raise the limit")
	case fault.ContextFull: // some servers give it as a 500
	case retry == "false" && (status == http.StatusTooManyRequests || status >= 500), f.says("request too large"):
	case f.hasStatus(http.StatusTooManyRequests, http.StatusPaymentRequired):
		fault.Kind = RateLimited
	case retry == "true", f.page && e.answered.Load(): // a proxy's page says nothing of the request
		fault.Kind = Passing
	case status/100 == 3:
		return fatal("the server redirects to "+e.quote(f.header.Get("Location"))+", where the key was not sent",
			"if you trust that address, put it in "+e.vendor.addressName())
	case e.variableBlamed(f) != "":
		return fatal("the key needs a header that is missing or wrong", "set "+e.variableBlamed(f))
	case f.badKey():
		return fatal("the key was refused", "set "+e.keyName+" to a valid key")
	case f.noTools():
		return fatal("the model cannot use tools at this server",
			"choose a model that can, or turn on tool calling in the server")
	case f.unknownModel():
		return fatal("the model is unknown or retired", "check its name against the provider's list of models")
	case status == http.StatusForbidden:
		return fatal("access was denied", "check that "+e.keyName+" may use this model")
	case f.hasStatus(http.StatusNotFound, http.StatusMethodNotAllowed):
		form := e.vendor.addressName() + " has the form " + e.vendor.exampleAddress()
		return fatal("no such model or API at "+e.place(), "check the model's name, and that "+form)
	case status/100 != 4 || f.hasStatus(http.StatusRequestTimeout, http.StatusConflict, http.StatusTooEarly):
		fault.Kind = Passing
	}
	return fault
}

// variableBlamed is the variable behind the optional header that a failure names, or "".
func (e *endpoint) variableBlamed(f *failure) string {
	for header, variable := range e.vendor.headers {
		if f.status/100 == 4 && f.says(header) {
			return variable
		}
	}
	return ""
}
