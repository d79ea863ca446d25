/// @file
/// Saving a world's state in memory and going back to it, for rollback and replays.
///
/// A restore puts the world back on the timeline of the save. Handles and user data from before the save are valid,
/// and making the same calls again issues the same handles and gives the same bits. So the game must forget the handles
/// that it got after the save: one that it keeps comes to name whatever is made next.
///
/// A save or a clone only reads its world, but from inside a callback of the step it is refused with
/// #CAROM_ERROR_BUSY, as a change is.
#ifndef CAROM_SNAPSHOT_H
#define CAROM_SNAPSHOT_H

#include <carom/types.h>

/// A saved state. It belongs to the world that it was created for and to that world's clones.
typedef struct carom_snapshot carom_snapshot;

/// An empty snapshot, or NULL after an error. Keep a ring of them: saving into one again reuses its memory.
/// Threads: shared.
CAROM_API carom_snapshot *carom_snapshot_create(const carom_world *world);

/// Safe before or after its world is destroyed, while the world's allocator works. NULL does nothing.
/// Threads: exclusive, of the snapshot.
CAROM_API void carom_snapshot_destroy(carom_snapshot *snapshot);

/// The bytes of state that it holds: zero if it is empty or NULL. Threads: shared.
CAROM_API size_t carom_snapshot_size(const carom_snapshot *snapshot);

/// Replaces the snapshot's state with the world's. Static geometry that the snapshot has already is not copied. A
/// snapshot from an unrelated world is an error. Threads: shared, but exclusive of the snapshot.
CAROM_API carom_status carom_world_save(const carom_world *world, carom_snapshot *snapshot);

/// Replaces the world's state, events included, whatever has changed since. Static geometry that has not changed is not
/// copied. A snapshot that is empty or from an unrelated world is an error. Threads: exclusive.
CAROM_API carom_status carom_world_restore(carom_world *world, const carom_snapshot *snapshot);

/// An independent world with the same definition, state and handles, or NULL after an error. Threads: shared.
CAROM_API carom_world *carom_world_clone(const carom_world *world);

#endif
