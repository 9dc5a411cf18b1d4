use std::cell::Cell;

use pulp::{Arch, WithSimd};

thread_local! {
    static CHOSEN: Cell<Arch> = Cell::new(Arch::new());
}

/// Runs a loop on this thread's instruction set: the widest, unless another was chosen.
#[inline(always)]
pub fn dispatch<Op: WithSimd>(op: Op) -> Op::Output {
    chosen().dispatch(op)
}

/// Lets the compiler vectorise a closure, which must be `#[inline(always)]`, for this processor.
#[inline(always)]
pub fn vectorized<R>(work: impl FnOnce() -> R) -> R {
    dispatch(work)
}

pub(super) fn chosen() -> Arch {
    CHOSEN.get()
}

/// An instruction set that this processor has. Tests and benchmarks use it to try the narrower ones.
#[derive(Clone, Copy, Debug)]
pub struct InstructionSet(Arch);

impl InstructionSet {
    /// Every one that this processor has, narrowest first.
    pub fn available() -> Vec<Self> {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let wide = [pulp::x86::V3::try_new().map(Arch::V3), pulp::x86::V4::try_new().map(Arch::V4)];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        let wide = [Some(Arch::new())];
        std::iter::once(Arch::Scalar).chain(wide.into_iter().flatten()).map(Self).collect()
    }

    /// Makes the calling thread use it from now on.
    pub fn choose_for_this_thread(self) {
        CHOSEN.set(self.0);
    }
}
