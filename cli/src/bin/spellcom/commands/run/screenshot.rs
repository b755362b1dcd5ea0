//! The screen as a PNG.

use spellcom_emulator::pc::Screen;

/// A monitor's 4 by 3, and a whole multiple of every mode's width.
const WIDTH: usize = 1280;
const HEIGHT: usize = 960;

pub fn png(screen: &Screen) -> Result<Vec<u8>, png::EncodingError> {
    let picture = screen.picture();
    let widen = |row: &[u8]| -> Vec<u8> {
        row.iter().flat_map(|&pixel| std::iter::repeat_n(pixel, WIDTH / picture.width)).collect()
    };
    let rows: Vec<Vec<u8>> = picture.pixels.chunks(picture.width).map(widen).collect();
    let pixels: Vec<&[u8]> = (0..HEIGHT).map(|y| &rows[y * picture.height / HEIGHT][..]).collect();

    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, WIDTH as u32, HEIGHT as u32);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(screen.palette().as_flattened());
    encoder.set_deflate_compression(png::DeflateCompression::Level(2));
    encoder.set_filter(png::Filter::Up);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels.concat())?;
    writer.finish()?;
    Ok(file)
}
