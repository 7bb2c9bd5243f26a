//go:build linux && amd64

package torture

import (
	"encoding/binary"
	"errors"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// stuckAfter ends a process that would otherwise hang the test.
const stuckAfter = time.Minute

// tracer stops a process, its threads and its children at each system call, so the product needs no crash points.
type tracer struct {
	// before may fail the call with an error, or end all the processes.
	before func(systemCall) (failure syscall.Errno, kill bool)
	// skew is added to the time of day.
	skew time.Duration

	threads map[int]*systemCall // nil between calls
	killing bool
}

type systemCall struct {
	thread  int
	regs    unix.PtraceRegs
	failure syscall.Errno
}

func (tr tracer) launcher(t testing.TB) func(*exec.Cmd) int {
	return func(cmd *exec.Cmd) int {
		t.Helper()
		runtime.LockOSThread() // only the thread that started a process may trace it
		defer runtime.UnlockOSThread()
		cmd.SysProcAttr = &syscall.SysProcAttr{Ptrace: true, Setpgid: true}
		err := cmd.Start()
		if errors.Is(err, syscall.EPERM) {
			t.Skip("this machine forbids ptrace")
		}
		must(t, err)
		defer cmd.Process.Release()                                                                //nolint:errcheck // it has been waited for
		watchdog := time.AfterFunc(stuckAfter, func() { _ = cmd.Process.Signal(syscall.SIGQUIT) }) // at which Go prints its stacks and exits
		own := tr
		status, err := own.follow(cmd.Process.Pid)
		if must(t, err); !watchdog.Stop() {
			stacks, _ := os.ReadFile(cmd.Stderr.(*os.File).Name())
			t.Fatalf("%v was still running after %v:\n%s", cmd.Args, stuckAfter, stacks)
		}
		return status
	}
}

// follow returns when every process has ended. It ignores the errors of ptrace, since a thread can die at any time.
func (tr *tracer) follow(first int) (status int, err error) {
	const options = unix.PTRACE_O_TRACESYSGOOD | unix.PTRACE_O_EXITKILL | unix.PTRACE_O_TRACEEXEC |
		unix.PTRACE_O_TRACECLONE | unix.PTRACE_O_TRACEFORK | unix.PTRACE_O_TRACEVFORK
	tr.threads = map[int]*systemCall{}
	for {
		var state unix.WaitStatus
		thread, err := unix.Wait4(-first, &state, unix.WALL, nil) // its group, since other tests have children too
		switch {
		case errors.Is(err, unix.EINTR):
			continue
		case errors.Is(err, unix.ECHILD):
			return status, nil
		case err != nil:
			return 0, err
		case !state.Stopped():
			if delete(tr.threads, thread); thread == first {
				status = state.ExitStatus()
			}
			continue
		}
		signal := 0
		switch _, known := tr.threads[thread]; {
		case !known:
			if tr.threads[thread] = nil; thread == first {
				_ = unix.PtraceSetOptions(thread, options)
				tr.hideVDSO(thread)
			}
		case state.StopSignal() == unix.SIGTRAP|0x80:
			tr.atCall(thread)
		case state.TrapCause() == unix.PTRACE_EVENT_EXEC:
			tr.hideVDSO(thread)
		case state.StopSignal() != unix.SIGTRAP:
			signal = int(state.StopSignal())
		}
		if !tr.killing {
			_ = unix.PtraceSyscall(thread, signal)
			continue
		}
		for thread := range tr.threads { // whose ids cannot be given out again until they are waited for
			_ = unix.Kill(thread, unix.SIGKILL)
		}
	}
}

func (tr *tracer) atCall(thread int) {
	if call := tr.threads[thread]; call != nil {
		tr.threads[thread] = nil
		tr.afterCall(call)
		return
	}
	call := &systemCall{thread: thread}
	if tr.threads[thread] = call; unix.PtraceGetRegs(thread, &call.regs) != nil || tr.killing {
		return
	}
	if call.regs.Orig_rax == unix.SYS_SETSID { // a detached child has to stay in the group that follow waits for
		call.regs.Orig_rax = unix.SYS_GETPID
		_ = unix.PtraceSetRegs(thread, &call.regs)
	}
	if tr.before == nil {
		return
	}
	if call.failure, tr.killing = tr.before(*call); call.failure != 0 {
		skipped := call.regs
		skipped.Orig_rax = ^uint64(0)
		_ = unix.PtraceSetRegs(thread, &skipped)
	}
}

func (tr *tracer) afterCall(call *systemCall) {
	switch {
	case call.failure != 0:
		call.regs.Rax = -uint64(call.failure)
		_ = unix.PtraceSetRegs(call.thread, &call.regs)
	case call.regs.Orig_rax == unix.SYS_CLOCK_GETTIME && call.regs.Rdi == unix.CLOCK_REALTIME:
		seconds := call.regs.Rsi
		setWord(call.thread, seconds, word(call.thread, seconds)+uint64(tr.skew/time.Second))
	}
}

// hideVDSO has a new program ask the kernel for the time, where it would read that from shared memory.
func (tr *tracer) hideVDSO(thread int) {
	const wordSize, atIgnore, atVDSO = 8, 1, 33
	var regs unix.PtraceRegs
	if tr.skew == 0 || unix.PtraceGetRegs(thread, &regs) != nil {
		return
	}
	at := regs.Rsp + wordSize
	for lists := 0; lists < 2; at += wordSize { // the arguments and the environment
		if word(thread, at) == 0 {
			lists++
		}
	}
	for ; word(thread, at) != 0; at += 2 * wordSize {
		if word(thread, at) == atVDSO {
			setWord(thread, at, atIgnore)
		}
	}
}

func word(thread int, address uint64) uint64 {
	var data [8]byte
	_, _ = unix.PtracePeekData(thread, uintptr(address), data[:])
	return binary.LittleEndian.Uint64(data[:])
}

func setWord(thread int, address, value uint64) {
	_, _ = unix.PtracePokeData(thread, uintptr(address), binary.LittleEndian.AppendUint64(nil, value))
}
