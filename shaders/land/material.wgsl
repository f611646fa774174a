// The look of one kind of ground, and how much of its texture shows.

#import terrella::common::maths::ramp
#import terrella::land::grain::Grain

// Gains for each unit of the grain.
const SPECKLE_GAIN = 0.12;
const MOSAIC_GAIN = vec3f(0.04, 0.0, -0.05);

struct Material {
    albedo: vec3f,
    // Added to the ground's own slope.
    bump: vec3f,
}

fn near_share(grain: Grain) -> f32 {
    return ramp(0.7, 0.2, grain.blur);
}
