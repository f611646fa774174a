// What is known of the ground where a tree, a stone or a house may stand.

#import terrella::land::grain::Grain
#import terrella::land::natural::Land
#import terrella::land::townscape::BuiltGround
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
