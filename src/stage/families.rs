//! Families in play. Each has a [`KindId`] after those of the kinds, so it is picked, paired and counted as a kind is.

use std::sync::Arc;

use super::config::Config;
use super::field::Field;
use super::object::{KindId, Kinds, Object, each_of};
use super::ranks::Ranks;
use super::{Refusal, Stage};
use crate::cart::{Kind, families};
use crate::limits::OBJECT_KINDS;

const CYCLES_TO_JOIN: u64 = 2000;

#[derive(Debug)]
pub struct Family {
    name: String,
    members: Kinds,
}

impl Family {
    /// Those that some kinds are in.
    pub fn of(kinds: &[Arc<Config>]) -> Arc<[Family]> {
        let family = |name: &str| {
            let members = (0..kinds.len()).filter(|id| kinds[*id].kind.is_in(name));
            Family { name: name.to_owned(), members: members.map(|id| 1 << id).sum() }
        };
        let names = families::names(kinds.iter().map(|config| &*config.kind));
        names.into_iter().take(OBJECT_KINDS.saturating_sub(kinds.len())).map(family).collect()
    }

    #[inline]
    pub fn has(&self, kind: KindId) -> bool {
        self.members >> kind & 1 == 1
    }
}

impl Object {
    /// Whether that is the name of its kind, or of one of its families.
    pub fn answers_to(&self, name: &str, families: &[Family]) -> bool {
        self.config.kind.name == name || families.iter().any(|family| family.has(self.kind) && family.name == name)
    }
}

impl Stage {
    /// Of the kinds and then the families, in the order of their numbers.
    pub fn kind_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.kinds.iter().map(|config| &*config.kind.name).chain(self.families.iter().map(|family| &*family.name))
    }

    pub fn find_kind_or_family(&self, name: &str) -> Option<KindId> {
        self.kind_names().position(|other| other == name).map(|index| index as KindId)
    }

    /// The kinds in a family, or a kind alone.
    #[inline]
    pub(super) fn members(&self, kind: KindId) -> Kinds {
        usize::from(kind).checked_sub(self.kinds.len()).map_or(1 << kind, |family| self.families[family].members)
    }

    pub fn member_kinds(&self, kind: KindId) -> impl Iterator<Item = &Kind> {
        each_of(self.members(kind)).map(|kind| &*self.kinds[usize::from(kind)].kind)
    }

    /// For each kind and then each family, the value or flag that it has given a name. A family has those of all its kinds.
    pub fn own_fields_called(&self, name: &str) -> Vec<Option<Field>> {
        let own = |config: &Arc<Config>| {
            (0..).zip(config.own_fields()).find_map(|(nth, (own, field))| (own == name).then_some((nth, field)))
        };
        let own: Vec<_> = self.kinds.iter().map(own).collect();
        let shared = |family: &Family| {
            let first = each_of(family.members).next()?;
            let (nth, field) = own[usize::from(first)]?;
            each_of(family.members).try_fold(field, |so_far, kind| {
                Some(if own[usize::from(kind)]?.1 == field { so_far } else { Field::Namesake(first, nth) })
            })
        };
        own.iter().map(|own| own.map(|(_, field)| field)).chain(self.families.iter().map(shared)).collect()
    }

    /// What a [`Field::Namesake`] is for one object.
    pub(super) fn namesake(&self, object: &Object, kind: KindId, nth: u8) -> Option<Field> {
        let (name, _) = self.kinds[usize::from(kind)].own_fields().nth(nth.into())?;
        self.kinds[usize::from(object.kind)].own_fields().find(|(own, _)| *own == name).map(|(_, field)| field)
    }

    /// Says whether that changed anything.
    pub fn add_to_family(&mut self, name: &str, kind: KindId) -> Result<bool, Refusal> {
        let config = &self.kinds[usize::from(kind)];
        if config.kind.is_in(name) {
            return Ok(false);
        }
        let mut joined = Config::clone(config);
        Arc::make_mut(&mut joined.kind).families.push(name.to_owned());
        self.work += CYCLES_TO_JOIN;
        self.check_with(&joined.kind)?;
        Arc::make_mut(&mut self.kinds)[usize::from(kind)] = Arc::new(joined);
        self.regroup();
        Ok(true)
    }

    /// Refuses a new or a changed kind that would leave too many, or a family with the name of a kind.
    pub(super) fn check_with(&mut self, kind: &Arc<Kind>) -> Result<(), Refusal> {
        self.work += (4 * self.kinds.len() * self.families.len()) as u64;
        let others = self.kinds.iter().map(|config| &config.kind).filter(|other| other.name != kind.name);
        families::check(&others.chain([kind]).cloned().collect::<Vec<_>>()).map_err(|error| error.cause)
    }

    /// Numbers the families afresh after the kinds have changed, and forgets all that went by their old numbers.
    pub(super) fn regroup(&mut self) {
        self.families = Family::of(&self.kinds);
        self.work += (self.families.len() * (self.kinds.len() * self.families.len() / 2 + self.room.live.len())) as u64;
        self.room.by_kind = vec![Ranks::NONE; self.kinds.len() + self.families.len()];
        for rank in 0..self.room.live.len() {
            self.room.classify(&self.objects[usize::from(self.room.live[rank])], &self.families);
        }
        self.under.iter_mut().for_each(|(_, contacts)| contacts.forget_answers());
        self.contacts.forget_answers();
        self.picks.clear();
        self.alternatives = None;
    }
}
