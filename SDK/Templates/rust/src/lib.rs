//! An applet with a PIN and a counter. All unsafe code is in `tessera.rs`.

mod tessera;

use tessera::{status, Applet, Card, Command, Instance, Status};

const CLASS_ISO: u8 = 0x00;
const CLASS_OURS: u8 = 0x80;
const INS_ADD: u8 = 0x01;
const INS_VERIFY: u8 = 0x20;
const INS_SELECT: u8 = 0xA4;
const INS_GET_DATA: u8 = 0xCA;
const PIN_TRIES: u8 = 3;

struct Counter;

impl Applet for Counter {
    /// One byte: whether the PIN has been verified.
    const CLEAR_ON_DESELECT_SIZE: u32 = 1;

    /// It compares `base_class`, since the class byte itself also holds the logical channel.
    fn process(card: &mut Card, command: &Command) -> Result<Vec<u8>, Status> {
        match (command.base_class, command.ins) {
            _ if command.is_selecting => Ok(vec![]),
            (CLASS_ISO, INS_SELECT) => Err(status::NOT_FOUND),
            (CLASS_ISO, INS_VERIFY) => verify(card, command.data),
            (CLASS_OURS, INS_ADD) => add(card, command.data),
            (CLASS_OURS, INS_GET_DATA) => {
                Ok([number(card, "count")?.to_be_bytes(), number(card, "total")?.to_be_bytes()].concat())
            }
            _ => Err(status::INSTRUCTION_NOT_SUPPORTED),
        }
    }

    /// The PIN comes from product.json. Its record holds the tries left, then the digits.
    fn personalize(card: &mut Card, command: &Command) -> Result<Vec<u8>, Status> {
        match command.data {
            [0x00, 0x01, length @ 4..=8, pin @ ..] if pin.len() == usize::from(*length) => {
                card.write("pin", &[&[PIN_TRIES], pin].concat()).map(|()| vec![])
            }
            _ => Err(card.refusal(status::WRONG_DATA, "expected group 0001, a PIN of 4 to 8 bytes")),
        }
    }
}

/// The try is spent before the comparison, so cutting the power gains nothing.
fn verify(card: &mut Card, guess: &[u8]) -> Result<Vec<u8>, Status> {
    card.clear_on_deselect()[0] = 0;
    let record: Vec<u8> = card.read("pin")?.unwrap_or_default();
    let (tries, pin): (&u8, &[u8]) = record.split_first().ok_or(status::REFERENCED_DATA_NOT_FOUND)?;
    let left: u8 = tries.checked_sub(1).ok_or(status::AUTHENTICATION_BLOCKED)?;
    card.patch_for_good("pin", &[left])?;
    if !card.is_equal(guess, pin) {
        return Err(status::tries_left(left));
    }
    card.patch_for_good("pin", &[PIN_TRIES])?;
    card.clear_on_deselect()[0] = 1;
    Ok(vec![])
}

/// The two records change together or not at all.
fn add(card: &mut Card, data: &[u8]) -> Result<Vec<u8>, Status> {
    if card.clear_on_deselect()[0] == 0 {
        return Err(status::SECURITY_STATUS_NOT_SATISFIED);
    }
    let [amount]: [u8; 1] = data.try_into().map_err(|_| status::WRONG_LENGTH)?;
    let (count, total): (u16, u16) = number(card, "count")?
        .checked_add(1)
        .zip(number(card, "total")?.checked_add(amount.into()))
        .ok_or_else(|| card.refusal(status::CONDITIONS_NOT_SATISFIED, "the counter is full"))?;
    card.transaction(|card| {
        card.write("count", &count.to_be_bytes())?;
        card.write("total", &total.to_be_bytes())
    })?;
    Ok(total.to_be_bytes().to_vec())
}

/// A number that has never been stored is 0.
fn number(card: &Card, key: &str) -> Result<u16, Status> {
    let bytes: Vec<u8> = card.read(key)?.unwrap_or_else(|| vec![0, 0]);
    bytes.try_into().map(u16::from_be_bytes).map_err(|_| status::UNKNOWN_FAULT)
}

/// A test hook: tests can call it, and no APDU can.
extern "C" fn set_count(instance: &Instance, count: u16) -> Status {
    Card::of(instance).write("count", &count.to_be_bytes()).err().unwrap_or(status::SUCCESS)
}

tessera::plugin! {
    name: "My applet", version: "0.1.0", package_aid: "F000000001",
    applet: Counter, module_name: "applet", aid: "F00000000101",
    hooks: [set_count: "status (self, u16 count)"]
}
