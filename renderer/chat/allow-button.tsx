import { Menu } from '@base-ui/react/menu';
import { type ReactNode, useState } from 'react';
import type { Offer } from '../../preload/contract/permissions.ts';
import { ApprovalText, scopeWords } from '../settings/approval-text.tsx';
import { withModifier } from '../state/commands.ts';
import { Icon } from '../ui/icon.tsx';
import { Dropdown } from '../ui/menu.tsx';

interface Props {
  offers: Offer[];
  disabled?: boolean;
  onAllow: (save?: Offer) => void;
}

export function AllowButton({ offers, disabled, onAllow }: Props): ReactNode {
  return (
    <div className="split">
      <button
        type="button"
        className="button primary"
        disabled={disabled}
        // The second half of a double click would land on the next card.
        onClick={({ detail }) => detail < 2 && onAllow()}
      >
        Allow <kbd aria-hidden>{withModifier('↵')}</kbd>
      </button>
      <AllowOptions offers={offers} disabled={disabled} onAllow={onAllow} />
    </div>
  );
}

const coversBoth = ({ approval }: Offer): boolean => 'steps' in approval && approval.steps.length > 1;
const extentOf = ({ approval }: Offer): string | undefined => ('extent' in approval ? approval.extent : undefined);

function AllowOptions({ offers, disabled, onAllow }: Props): ReactNode {
  // One switch in place of a second copy of every item.
  const [withResponses, setWithResponses] = useState(false);
  const wider = offers.filter(coversBoth);
  const shown = offers.filter(
    (offer) => coversBoth(offer) === (withResponses && wider.some((each) => extentOf(each) === extentOf(offer))),
  );
  const isResponse = offers.some(({ approval }) => 'steps' in approval && approval.steps[0] === 'response');
  const trigger = (
    <button type="button" className="button primary" aria-label="Allow options" disabled={disabled}>
      <Icon name="chevron-down" />
    </button>
  );
  return (
    <Dropdown trigger={trigger}>
      <Menu.Item onClick={() => onAllow()}>
        <span>Allow once {offers.length === 0 && <small>No saved approval could cover this call</small>}</span>
      </Menu.Item>
      {wider.length > 0 && (
        <>
          <Menu.Separator />
          <Menu.CheckboxItem checked={withResponses} onCheckedChange={setWithResponses}>
            <span aria-hidden className="tick-box">
              {withResponses && <Icon name="check" />}
            </span>
            With the choices below, {isResponse ? 'allow requests' : 'skip the review of responses'} too
          </Menu.CheckboxItem>
        </>
      )}
      {[...Map.groupBy(shown, ({ approval }) => JSON.stringify(approval)).values()].map((group, index) => (
        <Menu.Group key={index}>
          <Menu.Separator />
          {group.map((offer) => (
            <Menu.Item key={offer.scope} onClick={() => onAllow(offer)}>
              <span>
                Allow {scopeWords[offer.scope]}{' '}
                <small>
                  <ApprovalText {...offer} />
                </small>
              </span>
            </Menu.Item>
          ))}
        </Menu.Group>
      ))}
    </Dropdown>
  );
}
