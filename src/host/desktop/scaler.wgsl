// One triangle that covers the viewport, filled with the screen's pixels and no filtering.

@group(0) @binding(0) var screen: texture_2d<f32>;

struct Corner {
    @builtin(position) position: vec4<f32>,
    @location(0) across: vec2<f32>,
}

@vertex
fn place(@builtin(vertex_index) index: u32) -> Corner {
    let across = vec2<f32>(f32(index & 1u), f32(index >> 1u)) * 2.0;
    return Corner(vec4<f32>(across.x * 2.0 - 1.0, 1.0 - across.y * 2.0, 0.0, 1.0), across);
}

@fragment
fn colour(corner: Corner) -> @location(0) vec4<f32> {
    return textureLoad(screen, vec2<u32>(corner.across * vec2<f32>(textureDimensions(screen))), 0);
}
