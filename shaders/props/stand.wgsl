// What is known of the ground where a tree or a stone may stand.

#import terrella::land::farmland::BuiltGround
#import terrella::land::grain::Grain
#import terrella::land::natural::Land
#import terrella::terrain::pixel::Pixel

// A cell's place, and all that is known of it.
struct Stand {
    pixel: Pixel,
    land: Land,
    grain: Grain,
    works: BuiltGround,
    key: u32,
    cell_m: f32,
    // From 0 to 1, as the year cools.
    autumn: f32,
}
