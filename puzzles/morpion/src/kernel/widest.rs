//! Work on masks, which AVX-512 speeds up with no code of its own: it has one instruction for any logic of three.
//!
//! Other work on lanes takes a [`Chosen`] kernel, so that it is not compiled a third time.

use recordhunt_search::Kernel;

use super::Chosen;
#[cfg(target_arch = "x86_64")]
use super::{Avx2, avx512::Avx512};

#[derive(Clone, Copy)]
pub(crate) enum Widest {
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512, Avx2),
    Narrower(Chosen),
}

impl Widest {
    pub(crate) fn new(kernel: Kernel) -> Self {
        #[cfg(target_arch = "x86_64")]
        if let (Some(avx512), Some(avx2)) = (Avx512::detect(kernel), Avx2::detect(kernel)) {
            return Widest::Avx512(avx512, avx2);
        }
        Widest::Narrower(Chosen::new(kernel))
    }
}

/// Like [`with_lanes`](super::with_lanes).
macro_rules! with_widest {
    ($widest:expr, |$lanes:ident| $body:expr) => {
        match $widest {
            #[cfg(target_arch = "x86_64")]
            $crate::kernel::Widest::Avx512(avx512, $lanes) => avx512.run(
                #[inline(always)]
                || $body,
            ),
            $crate::kernel::Widest::Narrower(chosen) => $crate::kernel::with_lanes!(chosen, |$lanes| $body),
        }
    };
}
pub(crate) use with_widest;
