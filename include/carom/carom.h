/// @file
/// Carom, a 2D rigid-body physics engine. This header includes all the others; types.h has their conventions.
#ifndef CAROM_CAROM_H
#define CAROM_CAROM_H

#include <carom/body.h>
#include <carom/bulk.h>
#include <carom/character.h>
#include <carom/draw.h>
#include <carom/event.h>
#include <carom/field.h>
#include <carom/geometry.h>
#include <carom/joint.h>
#include <carom/outline.h>
#include <carom/query.h>
#include <carom/shape.h>
#include <carom/snapshot.h>
#include <carom/types.h>
#include <carom/version.h>
#include <carom/world.h>

#endif
