//! A safe face on the part of Tessera's C ABI that this applet uses. The headers in Tessera's `SDK/C` have the rest.
#![allow(dead_code)]

use std::ffi::{c_void, CString};
use std::os::raw::c_char;
use std::ptr::null;

/// SW1 and SW2.
pub type Status = u16;

pub mod status {
    use super::Status;

    pub const SUCCESS: Status = 0x9000;
    pub const WRONG_LENGTH: Status = 0x6700;
    pub const SECURITY_STATUS_NOT_SATISFIED: Status = 0x6982;
    pub const AUTHENTICATION_BLOCKED: Status = 0x6983;
    pub const CONDITIONS_NOT_SATISFIED: Status = 0x6985;
    pub const WRONG_DATA: Status = 0x6A80;
    pub const NOT_FOUND: Status = 0x6A82;
    pub const NOT_ENOUGH_MEMORY: Status = 0x6A84;
    pub const REFERENCED_DATA_NOT_FOUND: Status = 0x6A88;
    pub const INSTRUCTION_NOT_SUPPORTED: Status = 0x6D00;
    pub const UNKNOWN_FAULT: Status = 0x6F00;

    pub fn tries_left(tries: u8) -> Status {
        0x63C0 | Status::from(tries.min(15))
    }
}

/// One kind of applet. It has no `self`: all that an instance remembers is in the card.
pub trait Applet {
    const CLEAR_ON_DESELECT_SIZE: u32;

    fn process(card: &mut Card, command: &Command) -> Result<Vec<u8>, Status>;
    fn personalize(card: &mut Card, command: &Command) -> Result<Vec<u8>, Status>;
}

pub struct Command<'a> {
    /// The class that the same command would have on channel 0.
    pub base_class: u8,
    pub ins: u8,
    pub p1: u8,
    pub p2: u8,
    pub data: &'a [u8],
    /// Whether this is the SELECT that has just selected the instance.
    pub is_selecting: bool,
}

/// An instance's way to the host's services, for one callback.
pub struct Card<'a> {
    instance: &'a Instance,
    transient_size: u32,
}

impl<'a> Card<'a> {
    /// For a test hook, which gets the bare handle. It has no transient memory.
    pub fn of(instance: &'a Instance) -> Self {
        Card { instance, transient_size: 0 }
    }

    pub fn read(&self, key: &str) -> Result<Option<Vec<u8>>, Status> {
        let (key, mut length): (CString, u32) = (text(key)?, 0);
        match (self.host().record_length)(self.instance, key.as_ptr(), &mut length) {
            E_NOT_FOUND => return Ok(None),
            result => check(result)?,
        }
        let mut bytes: Vec<u8> = vec![0; length as usize];
        check((self.host().record_read)(self.instance, key.as_ptr(), 0, bytes.as_mut_ptr(), length, &mut length))?;
        Ok(Some(bytes))
    }

    /// Replaces a record, atomically.
    pub fn write(&self, key: &str, bytes: &[u8]) -> Result<(), Status> {
        self.write_with(key, bytes, WRITE_TRUNCATE)
    }

    /// Overwrites the start of a record, with a write that no transaction undoes: for retry counters.
    pub fn patch_for_good(&self, key: &str, bytes: &[u8]) -> Result<(), Status> {
        self.write_with(key, bytes, WRITE_NO_ROLLBACK)
    }

    /// All of `body`'s writes happen or none do, whether it fails or the power does.
    pub fn transaction(&self, body: impl FnOnce(&Self) -> Result<(), Status>) -> Result<(), Status> {
        check((self.host().begin)(self.instance))?;
        let outcome: Result<(), Status> = body(self);
        let end: Service = if outcome.is_ok() { self.host().commit } else { self.host().abort };
        outcome.and(check(end(self.instance)))
    }

    /// The block that the host zeroes when the instance is deselected.
    pub fn clear_on_deselect(&mut self) -> &mut [u8] {
        let block: *mut u8 = (self.host().transient)(self.instance, 0);
        if block.is_null() {
            return &mut [];
        }
        // SAFETY: the block has the declared size, and is this callback's alone.
        unsafe { std::slice::from_raw_parts_mut(block, self.transient_size as usize) }
    }

    /// Fills `bytes` from the card's seeded stream.
    pub fn random(&self, bytes: &mut [u8]) -> Result<(), Status> {
        check((self.host().random)(self.instance, bytes.as_mut_ptr(), length_of(bytes)?))
    }

    /// It looks at every byte, wherever the first difference is.
    pub fn is_equal(&self, one: &[u8], other: &[u8]) -> bool {
        one.len() == other.len() && one.iter().zip(other).fold(0, |sum, (a, b)| sum | (a ^ b)) == 0
    }

    /// Puts a line in the trace.
    pub fn log(&self, line: &str) {
        (self.host().log)(self.instance, text(line).unwrap_or_default().as_ptr());
    }

    /// A status word, with a reason that the user sees.
    pub fn refusal(&self, status: Status, sentence: &str) -> Status {
        (self.host().explain)(self.instance, text(sentence).unwrap_or_default().as_ptr());
        status
    }

    fn write_with(&self, key: &str, bytes: &[u8], flags: u32) -> Result<(), Status> {
        let key: CString = text(key)?;
        check((self.host().record_write)(self.instance, key.as_ptr(), 0, bytes.as_ptr(), length_of(bytes)?, flags))
    }

    fn host(&self) -> &Host {
        self.instance.host
    }
}

const E_NOT_FOUND: i32 = 1;
const E_NO_SPACE: i32 = 2;
const E_COMMIT_CAPACITY: i32 = 3;
const WRITE_TRUNCATE: u32 = 1;
const WRITE_NO_ROLLBACK: u32 = 2;
const COMMAND_SELECTING: u32 = 1;

fn check(result: i32) -> Result<(), Status> {
    match result {
        0 => Ok(()),
        E_NO_SPACE | E_COMMIT_CAPACITY => Err(status::NOT_ENOUGH_MEMORY),
        _ => Err(status::UNKNOWN_FAULT),
    }
}

fn text(text: &str) -> Result<CString, Status> {
    CString::new(text).map_err(|_| status::UNKNOWN_FAULT)
}

fn length_of(bytes: &[u8]) -> Result<u32, Status> {
    bytes.len().try_into().map_err(|_| status::UNKNOWN_FAULT)
}

// The C structs. Those of the host are declared only as far as they are used.

type Unused = *const c_void;
type Service = extern "C" fn(&Instance) -> i32;
type Callback = extern "C" fn(&Instance, &RawCommand, &mut RawResponse) -> Status;

#[repr(C)]
pub struct Instance {
    size: u32,
    reserved: u32,
    host: &'static Host,
}

#[repr(C)]
struct Host {
    size: u32,
    abi_version: u32,
    record_length: extern "C" fn(&Instance, *const c_char, &mut u32) -> i32,
    record_read: extern "C" fn(&Instance, *const c_char, u32, *mut u8, u32, &mut u32) -> i32,
    record_write: extern "C" fn(&Instance, *const c_char, u32, *const u8, u32, u32) -> i32,
    resize_delete_next: [Unused; 3],
    begin: Service,
    commit: Service,
    abort: Service,
    transient: extern "C" fn(&Instance, u32) -> *mut u8,
    random: extern "C" fn(&Instance, *mut u8, u32) -> i32,
    crypto: Unused,
    log: extern "C" fn(&Instance, *const c_char),
    explain: extern "C" fn(&Instance, *const c_char),
}

#[repr(C)]
struct RawCommand {
    size: u32,
    flags: u32,
    data: *const u8,
    raw: *const u8,
    data_length: u32,
    raw_length: u32,
    ne: u32,
    header: [u8; 4],
    base_class: u8,
}

#[repr(C)]
struct RawResponse {
    size: u32,
    capacity: u32,
    data: *mut u8,
    length: u32,
}

#[repr(C)]
pub struct Hook {
    size: u32,
    flags: u32,
    name: *const u8,
    signature: *const u8,
    function: Unused,
    context: Unused,
}

#[repr(C)]
pub struct Module {
    size: u32,
    flags: u32,
    name: *const u8,
    aid: *const u8,
    instance_aid_and_context: [Unused; 2],
    data_version: u32,
    clear_on_deselect_size: u32,
    clear_on_reset_size: u32,
    reserved: u32,
    install_to_deselect: [Unused; 4],
    process: Callback,
    personalize: Callback,
    upgrade: Unused,
    hooks: *const &'static Hook,
    hook_count: u32,
    reserved_2: u32,
}

#[repr(C)]
pub struct Plugin {
    size: u32,
    abi_version: u32,
    name: *const u8,
    version: *const u8,
    package_aid: *const u8,
    modules: *const &'static Module,
    module_count: u32,
    reserved: u32,
}

// Each text must end in a zero byte, which `plugin!` sees to.

impl Hook {
    pub const fn new(name: &'static str, signature: &'static str, function: *const c_void) -> Self {
        let size: u32 = std::mem::size_of::<Self>() as u32;
        Hook { size, flags: 0, name: name.as_ptr(), signature: signature.as_ptr(), function, context: null() }
    }
}

impl Module {
    pub const fn new<A: Applet>(name: &'static str, aid: &'static str, hooks: &'static [&'static Hook]) -> Self {
        Module {
            size: std::mem::size_of::<Self>() as u32,
            flags: 0,
            name: name.as_ptr(),
            aid: aid.as_ptr(),
            instance_aid_and_context: [null(); 2],
            data_version: 0,
            clear_on_deselect_size: A::CLEAR_ON_DESELECT_SIZE,
            clear_on_reset_size: 0,
            reserved: 0,
            install_to_deselect: [null(); 4],
            process: answer::<A, false>,
            personalize: answer::<A, true>,
            upgrade: null(),
            hooks: hooks.as_ptr(),
            hook_count: hooks.len() as u32,
            reserved_2: 0,
        }
    }
}

impl Plugin {
    pub const fn new(texts: [&'static str; 3], modules: &'static [&'static Module]) -> Self {
        Plugin {
            size: std::mem::size_of::<Self>() as u32,
            abi_version: 1,
            name: texts[0].as_ptr(),
            version: texts[1].as_ptr(),
            package_aid: texts[2].as_ptr(),
            modules: modules.as_ptr(),
            module_count: modules.len() as u32,
            reserved: 0,
        }
    }
}

extern "C" fn answer<A: Applet, const IS_PERSONALIZING: bool>(
    instance: &Instance,
    raw: &RawCommand,
    response: &mut RawResponse,
) -> Status {
    // SAFETY: the host's data is never null, and is good until this returns.
    let data: &[u8] = unsafe { std::slice::from_raw_parts(raw.data, raw.data_length as usize) };
    let [_, ins, p1, p2]: [u8; 4] = raw.header;
    let is_selecting: bool = raw.flags & COMMAND_SELECTING != 0;
    let command: Command = Command { base_class: raw.base_class, ins, p1, p2, data, is_selecting };
    let card: &mut Card = &mut Card { instance, transient_size: A::CLEAR_ON_DESELECT_SIZE };
    match if IS_PERSONALIZING { A::personalize(card, &command) } else { A::process(card, &command) } {
        Err(status) => status,
        Ok(reply) if reply.len() > response.capacity as usize => status::UNKNOWN_FAULT,
        Ok(reply) => {
            // SAFETY: it fits the host's buffer.
            unsafe { response.data.copy_from(reply.as_ptr(), reply.len()) };
            response.length = reply.len() as u32;
            status::SUCCESS
        }
    }
}

/// Exports a plugin with one applet. A hook is an `extern "C"` function with its signature; `self` is `&Instance`.
macro_rules! plugin {
    (name: $name:literal, version: $version:literal, package_aid: $package:literal,
     applet: $applet:ty, module_name: $module:literal, aid: $aid:literal,
     hooks: [$($hook:ident: $signature:literal),*]) => {
        #[no_mangle]
        extern "C" fn tessera_plugin_entry(_host_abi_version: u32) -> &'static tessera::Plugin {
            const HOOKS: &[&tessera::Hook] =
                &[$(&tessera::Hook::new(concat!(stringify!($hook), "\0"), concat!($signature, "\0"), $hook as _)),*];
            const MODULE: &tessera::Module =
                &tessera::Module::new::<$applet>(concat!($module, "\0"), concat!($aid, "\0"), HOOKS);
            const PLUGIN: &tessera::Plugin = &tessera::Plugin::new(
                [concat!($name, "\0"), concat!($version, "\0"), concat!($package, "\0")],
                &[MODULE],
            );
            PLUGIN
        }
    };
}
pub(crate) use plugin;
