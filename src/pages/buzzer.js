// A simulated clock's buzzer.

const PITCH_HZ = 2048;
const VOLUME = 0.08;

/** @type {GainNode | undefined} */
let gain;

/** @param {boolean} on */
export function buzz(on) {
  // A browser allows sound only after the page has been touched.
  if (!gain && on && navigator.userActivation?.hasBeenActive) {
    const audio = new AudioContext();
    const tone = new OscillatorNode(audio, { frequency: PITCH_HZ });
    gain = new GainNode(audio, { gain: 0 });
    tone.connect(gain).connect(audio.destination);
    tone.start();
  }
  gain?.gain.setTargetAtTime(on ? VOLUME : 0, gain.context.currentTime, 0.005);
}
