#include "viewer/canvas/batch.h"
#include "viewer/canvas/raster.h"

// False when the renderer cannot blend premultiplied colours, as SDL's software renderer cannot.
static bool create_atlas_texture(canvas *target) {
    SDL_BlendMode over =
        SDL_ComposeCustomBlendMode(SDL_BLENDFACTOR_ONE, SDL_BLENDFACTOR_ONE_MINUS_SRC_ALPHA, SDL_BLENDOPERATION_ADD,
                                   SDL_BLENDFACTOR_ONE, SDL_BLENDFACTOR_ONE_MINUS_SRC_ALPHA, SDL_BLENDOPERATION_ADD);
    SDL_Texture *texture = SDL_CreateTexture(target->renderer, SDL_PIXELFORMAT_ARGB8888, SDL_TEXTUREACCESS_STREAMING,
                                             ATLAS_SIZE, ATLAS_SIZE);
    if (!texture) return false;
    if (SDL_SetTextureBlendMode(texture, over) != 0) {
        SDL_DestroyTexture(texture);
        return false;
    }
    SDL_SetTextureScaleMode(texture, SDL_ScaleModeLinear);
    target->texture = texture;
    return true;
}

canvas *canvas_create(SDL_Renderer *renderer) {
    canvas *target = SDL_calloc(1, sizeof *target);
    if (!target) {
        SDL_OutOfMemory();
        return NULL;
    }
    if (!atlas_open(&target->atlas)) {
        canvas_destroy(target);
        return NULL;
    }
    target->renderer = renderer;
    target->in_memory = !renderer || !create_atlas_texture(target);
    target->seen.zoom = 1;
    return target;
}

void canvas_destroy(canvas *target) {
    if (!target) return;
    atlas_close(&target->atlas);
    if (target->texture) SDL_DestroyTexture(target->texture);
    SDL_FreeSurface(target->picture);
    SDL_free(target);
}

static bool size_picture(canvas *target, int width, int height) {
    if (target->picture && target->picture->w == width && target->picture->h == height) return true;
    SDL_FreeSurface(target->picture);
    target->picture = SDL_CreateRGBSurfaceWithFormat(0, width, height, 32, SDL_PIXELFORMAT_RGBA32);
    if (!target->picture || !target->renderer) return target->picture != NULL;
    if (target->texture) SDL_DestroyTexture(target->texture);
    target->texture =
        SDL_CreateTexture(target->renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STREAMING, width, height);
    return target->texture != NULL;
}

bool canvas_begin(canvas *target, int width, int height, float density, color backdrop) {
    target->pixels = xy((float)width, (float)height);
    target->density = density;
    canvas_use_screen(target);
    SDL_Color clear = premultiplied(backdrop, false);
    if (target->in_memory)
        return size_picture(target, width, height) &&
               SDL_FillRect(target->picture, NULL, SDL_MapRGB(target->picture->format, clear.r, clear.g, clear.b)) == 0;
    SDL_SetRenderDrawColor(target->renderer, clear.r, clear.g, clear.b, SDL_ALPHA_OPAQUE);
    return SDL_RenderClear(target->renderer) == 0;
}

static void upload_atlas(canvas *target) {
    SDL_Rect changed = target->atlas.changed;
    void *texels = NULL;
    int pitch = 0;
    if (SDL_RectEmpty(&changed) || SDL_LockTexture(target->texture, &changed, &texels, &pitch) != 0) return;
    for (int y = 0; y < changed.h; y++) {
        const uint8_t *from = target->atlas.coverage + (changed.y + y) * ATLAS_SIZE + changed.x;
        uint32_t *to = (uint32_t *)((uint8_t *)texels + y * pitch);
        for (int x = 0; x < changed.w; x++) to[x] = from[x] * 0x01010101U;
    }
    SDL_UnlockTexture(target->texture);
    target->atlas.changed = (SDL_Rect){0};
}

void batch_flush(canvas *target) {
    if (target->in_memory) {
        raster_triangles(target->picture, target->atlas.coverage, target->vertices, target->indices,
                         target->index_count);
    } else if (target->index_count) {
        upload_atlas(target);
        SDL_RenderGeometry(target->renderer, target->texture, target->vertices, target->vertex_count, target->indices,
                           target->index_count);
    }
    target->vertex_count = target->index_count = 0;
}

void batch_sprite(canvas *target, SDL_Rect patch, vec2 corner, vec2 across, vec2 down, SDL_Color tint) {
    static const vec2 corners[4] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    int first = batch_reserve(target, 4, 6);
    for (int i = 0; i < 4; i++) {
        vec2 at = along(along(corner, across, corners[i].x), down, corners[i].y);
        SDL_FPoint texel = {((float)patch.x + corners[i].x * (float)patch.w) / ATLAS_SIZE,
                            ((float)patch.y + corners[i].y * (float)patch.h) / ATLAS_SIZE};
        target->vertices[target->vertex_count++] = (SDL_Vertex){{at.x, at.y}, tint, texel};
    }
    batch_quad(target, first, first + 1, first + 2, first + 3);
}

void canvas_end(canvas *target) {
    batch_flush(target);
    if (!target->renderer) return;
    if (target->in_memory) {
        SDL_UpdateTexture(target->texture, NULL, target->picture->pixels, target->picture->pitch);
        SDL_RenderCopy(target->renderer, target->texture, NULL, NULL);
    }
    SDL_RenderFlush(target->renderer);
}

SDL_Surface *canvas_read(const canvas *target) {
    if (target->in_memory) return SDL_DuplicateSurface(target->picture);
    SDL_Surface *copy =
        SDL_CreateRGBSurfaceWithFormat(0, (int)target->pixels.x, (int)target->pixels.y, 32, SDL_PIXELFORMAT_RGBA32);
    if (copy && SDL_RenderReadPixels(target->renderer, NULL, SDL_PIXELFORMAT_RGBA32, copy->pixels, copy->pitch) == 0)
        return copy;
    SDL_FreeSurface(copy);
    return NULL;
}
